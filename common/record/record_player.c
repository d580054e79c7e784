#include "record_player.h"

#include "record_spelling.h"
#include "text.h"

#include <strings.h>

void record_print_player(struct buffer *out, const Meadow__GameRecord *record, size_t index) {
    const Meadow__Player *player = record->players[index];
    buffer_print(out, "player: ");
    record_print_word(out, player->name, false);
    buffer_print(out, "%s, score %d", player->bot ? ", bot" : "", player->score);
    if (record->script && record->result && index < record->result->n_ranks)
        buffer_print(out, ", rank %u", record->result->ranks[index]);
    if (record->script && *player->forfeit) {
        buffer_print(out, ", forfeit ");
        record_print_word(out, player->forfeit, false);
    }
    if (player->rating || player->rating_change)
        buffer_print(out, ", rating %u, change %+d", player->rating, player->rating_change);
    buffer_print(out, "\n");
}

struct player_line {
    struct arena *arena;
    Meadow__GameRecord *record;
    size_t index;
    bool has_score;
};

static bool take_number(char **part, int64_t min, int64_t max, int64_t *number) {
    return record_parse_number(record_take(part, " "), min, max, number);
}

/* Reads what stands between two commas, such as "score 3". People leave commas out, so there may be
 * more than one such thing. */
static bool parse_part(struct player_line *line, char *part, bool may_skip) {
    Meadow__GameRecord *record = line->record;
    Meadow__Player *player = record->players[line->index];
    for (; *part; may_skip = false) {
        const char *word = record_take(&part, " ");
        int64_t number = 0;
        bool good = true;
        if (strcasecmp(word, "bot") == 0) {
            player->bot = true;
        } else if (strcasecmp(word, "rating") == 0) {
            good = take_number(&part, 0, UINT32_MAX, &number);
            player->rating = (uint32_t)number;
        } else if (strcasecmp(word, "change") == 0) {
            good = take_number(&part, INT32_MIN, INT32_MAX, &number);
            player->rating_change = (int32_t)number;
        } else if (strcasecmp(word, "score") == 0) {
            good = line->has_score = take_number(&part, INT32_MIN, INT32_MAX, &number);
            player->score = (int32_t)number;
        } else if (record->script && strcasecmp(word, "rank") == 0) {
            good = take_number(&part, 0, UINT32_MAX, &number);
            record->result->ranks[line->index] = (uint32_t)number;
            record->result->n_ranks = line->index + 1;
        } else if (record->script && strcasecmp(word, "forfeit") == 0) {
            player->forfeit = arena_text(line->arena, record_take(&part, " "));
            good = record_parse_word(player->forfeit) && *player->forfeit;
            text_lower_all(player->forfeit);
        } else {
            return may_skip && record_could_be_name(word, strlen(word));
        }
        if (!good) return false;
    }
    return true;
}

bool record_parse_player(struct arena *arena, Meadow__GameRecord *record, size_t index, char *first,
                         char *others) {
    struct player_line line = {arena, record, index, false};
    bool good = parse_part(&line, first, false);
    while (good && *others) good = parse_part(&line, record_take(&others, ","), true);
    return good && line.has_score;
}
