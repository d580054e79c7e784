// A user's program: reads a placements file, places each ROW COL argument and prints the board.
#include "SBoard.hpp"

#include <cstdlib>
#include <iostream>

static_assert(sizeof(SBoard) == 100 + sizeof(int), "a 10x10 char array and an int, no more");

int main(int argc, char **argv) {
    SBoard board;
    int status = 0;
    try {
        if (argc > 1) board.readPlacementsFromFile(argv[1]);
    } catch (const std::runtime_error &error) {
        std::cerr << error.what() << '\n';
        status = 1;
    }
    for (int i = 2; i + 1 < argc; i += 2)
        std::cout << board.placeToken(std::atoi(argv[i]), std::atoi(argv[i + 1])) << ' ';
    std::cout << board.getNumTokens() << " tokens\n";
    board.displayBoard();
    return status;
}
