#include "SBoard.hpp"

#include "../../common/games/placements.h"
#include "../../common/games/sboard_board.h"

#include <cstring>
#include <iostream>

namespace {

// The board in the form that the shared rules take.
struct Rows {
    uint16_t bits[SBOARD_SIDE];

    explicit Rows(const char board[SBOARD_SIDE][SBOARD_SIDE]) : bits() {
        for (int row = 0; row < SBOARD_SIDE; row++)
            for (int col = 0; col < SBOARD_SIDE; col++)
                if (board[row][col] == SBOARD_TOKEN) bits[row] |= static_cast<uint16_t>(1 << col);
    }
};

void placeOn(void *board, int row, int col, size_t /*line*/) {
    static_cast<SBoard *>(board)->placeToken(row, col);
}

} // namespace

SBoard::SBoard() : numTokens(0) {
    std::memset(board, SBOARD_EMPTY, sizeof board);
}

int SBoard::getNumTokens() const {
    return numTokens;
}

int SBoard::placeToken(int row, int col) {
    if (!sboard_in_range(row, col) || board[row][col] == SBOARD_TOKEN) return -1;
    board[row][col] = SBOARD_TOKEN;
    numTokens++;
    sboard_corner opposite[SBOARD_MAX_COMPLETED];
    return sboard_completed(Rows(board).bits, row, col, opposite);
}

void SBoard::readPlacementsFromFile(const std::string &name) {
    SBoard draft = *this;
    const placements_visitor visitor = {placeOn, NULL, &draft};
    text_problem problem;
    if (!placements_read(name.c_str(), &visitor, &problem)) {
        char message[TEXT_PROBLEM_SIZE];
        throw std::runtime_error(text_problem_format(&problem, name.c_str(), message));
    }
    *this = draft;
}

void SBoard::displayBoard() const {
    char text[SBOARD_TEXT_SIZE];
    sboard_text(Rows(board).bits, text);
    std::cout << text << std::flush;
}
