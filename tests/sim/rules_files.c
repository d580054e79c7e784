#include "rules_files.h"

#include "rig.h"

#include <limits.h>

const struct rules_file RULES_FILES[RULES_FILE_COUNT] = {{"sealed", "rounds", "2"},
                                                         {"scramble", "stones", "8"}};

/* Each starts with "local edition = 0". */
static void put(struct rulebook *book, const char *game, uint32_t form) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, RULES_FOLDER "/%s.lua", game);
    struct text_file file = {0};
    struct text_problem problem;
    REQUIRE(text_file_open(&file, path, &problem), "%s: %s", path, problem.cause);
    *strchr(file.text, '0') = (char)(form == RULES_FILE_BROKEN ? '?' : '0' + form);
    bool loaded =
        rulebook_put(book, game, (struct bytes){(uint8_t *)file.text, strlen(file.text)}, &problem);
    REQUIRE(loaded == (form != RULES_FILE_BROKEN), "%s: %s", path,
            loaded ? "loads" : problem.cause);
    text_file_close(&file);
}

void rules_files_read(struct rulebook *book, const uint32_t forms[RULES_FILE_COUNT]) {
    char *names[RULES_FILE_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < RULES_FILE_COUNT; i++)
        if (forms[i] != RULES_FILE_REMOVED) names[count++] = (char *)RULES_FILES[i].game;
    rulebook_keep_only(book, names, count);
    for (size_t i = 0; i < RULES_FILE_COUNT; i++)
        if (forms[i] != RULES_FILE_REMOVED) put(book, RULES_FILES[i].game, forms[i]);
}
