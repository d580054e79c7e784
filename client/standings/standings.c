#include "standings.h"

#include "buffer.h"
#include "durable_file.h"
#include "support.h"
#include "text.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static json_t *points_json(double points) {
    return points == floor(points) ? json_integer((json_int_t)points) : json_real(points);
}

json_t *place_json(const struct place *place) {
    json_t *line =
        json_pack("{ss sI ss so sI sI sI sI}", "type", "place", "rank", (json_int_t)place->rank,
                  "name", place->name, "points", points_json(place->points), "games",
                  (json_int_t)place->games, "wins", (json_int_t)place->wins, "draws",
                  (json_int_t)place->draws, "forfeits", (json_int_t)place->forfeits);
    if (!place->has_elo) return line;
    json_object_set_new(line, "elo", json_integer(lround(place->elo)));
    json_object_set_new(line, "elo_error", json_integer(lround(place->elo_error)));
    return line;
}

/* Such as "mar-1" or "Sept2". */
static bool looks_like_date(const char *name) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    size_t letters = strspn(name, LETTERS);
    const char *rest = name + letters;
    if (letters < 3 || !*rest || rest[strspn(rest, "0123456789 ,./-")]) return false;
    for (size_t i = 0; i < COUNT_OF(months); i++)
        if (strncasecmp(months[i], name, letters) == 0) return true;
    return false;
}

static bool stays_text(const char *name) {
    bool starts_as_word = strspn(name, LETTERS "_") || (unsigned char)*name >= 0x80;
    return starts_as_word && !looks_like_date(name) && strcasecmp(name, "true") != 0 &&
           strcasecmp(name, "false") != 0;
}

void standings_print_cell(struct buffer *out, const char *text) {
    const char *quote = strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    buffer_print(out, "%s%s", quote, !*text || stays_text(text) ? "" : "'");
    for (; *text; text++) buffer_print(out, "%c%s", *text, *text == '"' ? "\"" : "");
    buffer_print(out, "%s", quote);
}

bool standings_write_file(const char *folder, const char *name, const char *text,
                          char error[MEADOW_ERROR_SIZE]) {
    struct buffer path = {0};
    buffer_print(&path, "%s/%s", folder, name);
    bool written = (durable_make_directory(folder) &&
                    durable_write((char *)path.data, text, strlen(text), true)) ||
                   lib_fail(error, "cannot write %s: %s", (char *)path.data, strerror(errno));
    buffer_free(&path);
    return written;
}

bool standings_write(const char *folder, const struct place *places, size_t count,
                     char error[MEADOW_ERROR_SIZE]) {
    struct buffer out = {0};
    buffer_print(&out, "rank,name,points,games,wins,draws,forfeits%s\n",
                 count && places->has_elo ? ",elo,elo_error" : "");
    for (const struct place *place = places; place < places + count; place++) {
        buffer_print(&out, "%u,", place->rank);
        standings_print_cell(&out, place->name);
        /* Not %f, whose point the locale could make a comma. */
        buffer_print(&out, ",%ld%s,%u,%u,%u,%u", (long)place->points,
                     place->points == floor(place->points) ? "" : ".5", place->games, place->wins,
                     place->draws, place->forfeits);
        if (place->has_elo)
            buffer_print(&out, ",%ld,%ld", lround(place->elo), lround(place->elo_error));
        buffer_print(&out, "\n");
    }
    bool written = standings_write_file(folder, "standings.csv", (char *)out.data, error);
    buffer_free(&out);
    return written;
}

bool standings_write_game(const char *folder, const char *game_id, const char *record,
                          char error[MEADOW_ERROR_SIZE]) {
    if (text_check_room(game_id, strlen(game_id)))
        return lib_fail(error, "'%s' cannot be a game's id", game_id);
    char name[TEXT_ROOM_SIZE + sizeof ".txt"];
    snprintf(name, sizeof name, "%s.txt", game_id);
    struct buffer games = {0};
    buffer_print(&games, "%s/games", folder);
    bool written = standings_write_file((char *)games.data, name, record, error);
    buffer_free(&games);
    return written;
}
