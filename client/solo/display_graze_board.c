/* Prints the Graze board that its argument gives in compact form. */
#include "../../common/games/graze_board.h"
#include "../../common/text/text_file.h"

#include <stdio.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static int usage(void) {
    fputs("Usage: display_graze_board BOARD\n"
          "BOARD is 12 digits, row by row: 0 empty, 1 X, 2 O. For example, 000101202002.\n",
          stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "display_graze_board: %s\n",
                argc < 2 ? "the board argument is missing" : "too many arguments");
        return usage();
    }
    const char *board = text_unquote(argv[1]);
    size_t digits = strspn(board, "012");
    if (board[digits]) {
        unsigned char c = (unsigned char)board[digits];
        char shown[sizeof "(byte 0xFF)"];
        snprintf(shown, sizeof shown, c >= ' ' && c <= '~' ? "'%c'" : "(byte 0x%02X)", c);
        fprintf(stderr, "display_graze_board: invalid character %s at position %zu\n", shown,
                digits + 1);
        return usage();
    }
    if (digits != GRAZE_SQUARES) {
        fprintf(stderr, "display_graze_board: wrong length: %zu digits instead of %d\n", digits,
                GRAZE_SQUARES);
        return usage();
    }
    char text[GRAZE_TEXT_SIZE];
    graze_text(board, text);
    if (fputs(text, stdout) != EOF && fflush(stdout) == 0) return 0;
    perror("display_graze_board: cannot write the board");
    return 1;
}
