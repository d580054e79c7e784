#include "replay.h"

#include <string.h>

bool replay_open(struct replay *replay, meadow_data *record, char error[MEADOW_ERROR_SIZE]) {
    meadow_board *whole = meadow_data_board(record, error);
    if (!whole) {
        meadow_data_free(record);
        return false;
    }
    replay_close(replay);
    *replay =
        (struct replay){.record = record, .whole = whole, .board = meadow_board_copy(whole, 0)};
    for (size_t i = 0; i < REPLAY_MAX_MOVES; i++)
        replay->mistakes[i] = meadow_board_mistake(whole, i);
    return true;
}

void replay_close(struct replay *replay) {
    if (!replay->board) return;
    meadow_board_free(replay->board);
    meadow_board_free(replay->whole);
    meadow_data_free(replay->record);
    *replay = (struct replay){0};
}

uint32_t replay_length(const struct replay *replay) {
    return meadow_board_ply(replay->whole);
}

bool replay_seek(struct replay *replay, long ply) {
    if (ply < 0 || ply > (long)replay_length(replay)) return false;
    meadow_board_free(replay->board);
    replay->board = meadow_board_copy(replay->whole, (uint32_t)ply);
    return true;
}

const char *replay_thrown_away(const struct replay *replay, uint32_t ply) {
    const char *mistake = ply && ply <= REPLAY_MAX_MOVES ? replay->mistakes[ply - 1] : NULL;
    return mistake ? strrchr(mistake, ' ') + 1 : NULL;
}

int replay_players(const struct replay *replay) {
    return (int)meadow_data_count(replay->record, "players");
}

const char *replay_player(const struct replay *replay, int player) {
    return meadow_data_text(meadow_data_part_at(replay->record, "players", (size_t)player), "name");
}

struct short_text replay_caption(const struct replay *replay) {
    const meadow_game *game = meadow_board_game(replay->whole);
    uint32_t ply = meadow_board_ply(replay->board), length = replay_length(replay);
    int mover = ply ? meadow_board_mover(replay->whole, ply - 1) : MEADOW_NOBODY;
    struct short_text text = text_of("Move %u of %u:", ply, length);
    if (!ply) {
        text_add(&text, " ", "the start.");
    } else if (mover == MEADOW_NOBODY) {
        text_add(&text, " ", "%s", meadow_game_tick_notice(game));
    } else {
        const char *lost = replay_thrown_away(replay, ply);
        text_add(&text, " ", "%s played %s%s%s.", replay_player(replay, mover),
                 describe_move(game, meadow_board_move(replay->whole, ply - 1)).text,
                 lost ? ", which threw away a " : "", lost ? lost : "");
    }
    if (ply == length) text_add(&text, " ", "Result: %s.", describe_result(replay->record).text);
    return text;
}

json_t *replay_json(const struct replay *replay) {
    const meadow_data *record = replay->record;
    uint32_t ply = meadow_board_ply(replay->board);
    json_t *players = json_array(), *scores = json_array(), *result = json_null();
    for (int player = 0; player < replay_players(replay); player++) {
        json_array_append_new(players, json_string(replay_player(replay, player)));
        json_array_append_new(scores, json_integer(meadow_board_score(replay->board, player)));
    }
    if (ply == replay_length(replay) && meadow_data_part(record, "result"))
        result = describe_result_json(record);
    const char *last = ply ? meadow_board_move(replay->whole, ply - 1) : "";
    return json_pack("{ss ss ss si si ss ss? so so ss? so}", "type", "replay", "game",
                     meadow_data_text(record, "game"), "game_id",
                     meadow_data_text(record, "game_id"), "ply", ply, "plies",
                     replay_length(replay), "board", meadow_board_compact(replay->board), "last",
                     *last ? last : NULL, "players", players, "scores", scores, "threw_away",
                     replay_thrown_away(replay, ply), "result", result);
}
