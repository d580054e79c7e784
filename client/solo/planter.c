/* Plants one season of the garden, asking for each row's flower. */
#include "../../common/games/garden_plot.h"
#include "../../common/text/text_file.h"

#include <ctype.h>
#include <stdio.h>

enum { WORD_SIZE = 16 };

void print_garden(struct garden garden[5][5]) {
    char text[GARDEN_TEXT_SIZE];
    garden_text(garden, text);
    printf("%s\n", text);
}

/* Returns the length of the next word, cut to fit, or 0 at the end of input. */
static size_t read_word(char word[WORD_SIZE]) {
    int c = getchar();
    while (isspace(c)) c = getchar();
    size_t length = 0;
    for (; c != EOF && !isspace(c); c = getchar())
        if (length < WORD_SIZE - 1) word[length++] = (char)c;
    word[length] = '\0';
    return length;
}

/* False at the end of input. */
static bool ask_flower(enum flowers *flower) {
    fputs("0. Nothing\n1. Daisy\n2. Rose\n3. Tulip\n", stdout);
    for (;;) {
        fputs("Which Flower would you like to plant in this row? ", stdout);
        fflush(stdout);
        char word[WORD_SIZE] = "";
        size_t length = read_word(word);
        if (length == 0) return false;
        size_t mark = text_blank_span(word); /* Input from a file may start with a BOM. */
        if (flower_parse(word + mark, length - mark, flower)) return true;
        fputs("That is not a choice. Type 0, 1, 2 or 3, or the flower's name.\n", stderr);
    }
}

int main(void) {
    struct garden garden[GARDEN_SIDE][GARDEN_SIDE];
    clear_garden(garden);
    fputs("Welcome to the planter!\n\n", stdout);
    print_garden(garden);
    for (int row = 0; row < GARDEN_SIDE; row++) {
        enum flowers flower = EMPTY;
        if (!ask_flower(&flower)) {
            fprintf(stderr, "\nplanter: the input ended after %d of %d rows\n", row, GARDEN_SIDE);
            return 1;
        }
        grow_garden(garden);
        plant_row(garden, row, flower);
        putchar('\n');
        print_garden(garden);
    }
    while (garden_is_growing(garden)) {
        fputs(GARDEN_WAITING "\n\n", stdout);
        grow_garden(garden);
        print_garden(garden);
    }
    if (fflush(stdout) == 0 && !ferror(stdout)) return 0;
    fputs("planter: cannot write the garden\n", stderr);
    return 1;
}
