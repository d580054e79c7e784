#include "authoring.h"
#include "game.h"
#include "values.h"

/* The text of first_game.lua. */
extern const char first_game[];

static bool write_game(FILE *file, const char *name) {
    static const char names[] = "name = \"noughts\", title = \"Noughts\"";
    const char *place = strstr(first_game, names);
    int written = fprintf(file, "%.*sname = \"%s\", title = \"%c%s\"%s", (int)(place - first_game),
                          first_game, name, *name - 'a' + 'A', name + 1, place + strlen(names));
    return fclose(file) == 0 && written > 0;
}

int new_game(const struct cli *cli) {
    const char *name = cli->words[1];
    if (!value_is_word(name, strlen(name)))
        cli_usage_error(cli, "a game's name is " VALUE_WORD_RULE ", not '%s'", name);
    if (game_find(name, strlen(name), NULL))
        cli_usage_error(cli, "%s is a built-in game; choose another name", name);

    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s.lua", name);
    FILE *file = fopen(path, "wx");
    if (!file || !write_game(file, name)) {
        cli_complain(cli, "cannot write %s: %s", path, strerror(errno));
        if (file) remove(path);
        return EXIT_FAILURE;
    }
    printf("Wrote %s. Play it while you change it: meadow-game try %s\n", path, path);
    return EXIT_SUCCESS;
}
