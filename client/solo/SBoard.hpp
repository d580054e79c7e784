// A 10x10 board on which tokens complete squares.
#ifndef MEADOW_SBOARD_HPP
#define MEADOW_SBOARD_HPP

#include <stdexcept>
#include <string>

class SBoard {
  public:
    // An empty board.
    SBoard();

    int getNumTokens() const;

    // Returns the number of upright squares that the token completes. Returns -1, and places
    // nothing, if the cell is taken or out of range.
    int placeToken(int row, int col);

    // Calls placeToken for each "ROW COL" line, unless a header such as "col,row" gives another
    // order. If the file cannot be read or has a bad line, places nothing and throws a
    // std::runtime_error that names the file and line.
    void readPlacementsFromFile(const std::string &name);

    // Prints the board to std::cout.
    void displayBoard() const;

  private:
    char board[10][10];
    int numTokens;
};

#endif
