/* A bot for any game: cc starter.c -ljansson -o starter && meadow-arena graze easy starter */
#include <jansson.h>
#include <stdio.h>
#include <string.h>

/* Make this cleverer. The state has "board", "view", "players", "you" and "scores". */
static const char *choose(const json_t *state, const json_t *legal) {
    size_t ply = (size_t)json_integer_value(json_object_get(state, "ply"));
    return json_string_value(json_array_get(legal, ply % json_array_size(legal)));
}

int main(void) {
    json_t *state = json_object();
    for (json_t *line; (line = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL));) {
        const char *type = json_string_value(json_object_get(line, "type"));
        if (strcmp(type, "state") == 0) json_object_update(state, line);
        if (strcmp(type, "your_turn") == 0) {
            puts(choose(state, json_object_get(line, "legal"))); /* Only moves go to stdout. */
            fflush(stdout);
        }
        json_decref(line);
    }
    json_decref(state);
    return 0;
}
