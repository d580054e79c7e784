#include "replay.h"

#include "board.h"
#include "mirror_output.h"

#include <string.h>

enum { MAX_PAGES = 2048 }; /* Of up to 64 KiB each. */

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

static size_t page_count(const struct replay *replay) {
    return replay->pages.size / sizeof(void *);
}

static meadow_data *page_at(const struct replay *replay, size_t index) {
    return ((meadow_data **)replay->pages.data)[index];
}

/* NULL unless it is a Lua game. */
static const meadow_data *frame_at(const struct replay *replay, size_t ply) {
    for (size_t page = 0; page < page_count(replay); page++) {
        size_t count = meadow_data_count(page_at(replay, page), "frames");
        if (ply < count) return meadow_data_part_at(page_at(replay, page), "frames", ply);
        ply -= count;
    }
    return NULL;
}

bool replay_add_frames(struct replay *replay, const meadow_data *page) {
    size_t count = meadow_data_count(page, "frames");
    if (count == 0 || page_count(replay) == MAX_PAGES) return false;
    for (size_t i = 0; i < count; i++)
        if (meadow_data_number(meadow_data_part_at(page, "frames", i), "ply") !=
            replay->frame_count++)
            return false;
    void *copy = meadow_data_copy(page);
    buffer_append(&replay->pages, &copy, sizeof copy);
    const meadow_data *last = frame_at(replay, (size_t)meadow_data_number(replay->record, "plies"));
    if (!last) return true;
    replay->whole = meadow_frame_board(replay->record, last);
    replay->board = meadow_frame_board(replay->record, frame_at(replay, 0));
    return true;
}

void replay_close(struct replay *replay) {
    for (size_t page = 0; page < page_count(replay); page++)
        meadow_data_free(page_at(replay, page));
    buffer_free(&replay->pages);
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
    const meadow_data *frame = frame_at(replay, (size_t)ply);
    replay->board = frame ? meadow_frame_board(replay->record, frame)
                          : meadow_board_copy(replay->whole, (uint32_t)ply);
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

bool replay_may_act(const struct replay *replay, int player) {
    const meadow_data *frame = frame_at(replay, meadow_board_ply(replay->board));
    for (size_t i = 0; i < meadow_data_count(frame, "acting"); i++)
        if (meadow_data_number_at(frame, "acting", i) == player + 1) return true;
    return meadow_board_turn(replay->board) == player;
}

struct short_text replay_score(const struct replay *replay, int player) {
    if (replay->frame_count) return describe_view_score(replay->board, player);
    return text_of("%d", meadow_board_score(replay->board, player));
}

const char *replay_title(const struct replay *replay) {
    if (!replay->frame_count) return meadow_game_title(meadow_board_game(replay->whole));
    return meadow_data_text(meadow_data_part(replay->record, "script"), "title");
}

struct short_text replay_caption(const struct replay *replay) {
    const meadow_game *game = meadow_board_game(replay->whole);
    uint32_t ply = meadow_board_ply(replay->board), length = replay_length(replay);
    int mover = ply ? meadow_board_mover(replay->whole, ply - 1) : MEADOW_NOBODY;
    struct short_text text = text_of("Move %u of %u:", ply, length);
    if (!ply) {
        text_add(&text, " ", "the start.");
    } else if (mover == MEADOW_NOBODY) {
        text_add(&text, " ", "%s",
                 meadow_game_tick_notice(game) ? meadow_game_tick_notice(game) : "");
    } else {
        const char *lost = replay_thrown_away(replay, ply);
        text_add(&text, " ", "%s played %s%s%s.", replay_player(replay, mover),
                 describe_move(game, meadow_board_move(replay->whole, ply - 1)).text,
                 lost ? ", which threw away a " : "", lost ? lost : "");
    }
    if (ply == length) text_add(&text, " ", "Result: %s.", describe_result(replay->record).text);
    return text;
}

static void add_frame(json_t *line, const struct replay *replay) {
    json_t *acting = json_array(), *log = json_array();
    for (int player = 0; player < replay_players(replay); player++)
        if (replay_may_act(replay, player))
            json_array_append_new(acting, json_string(replay_player(replay, player)));
    for (size_t i = 0; i < meadow_board_log_count(replay->board); i++)
        json_array_append_new(
            log, json_string(meadow_data_text(meadow_board_log(replay->board, i), "text")));
    json_object_set_new(line, "acting", acting);
    json_object_set_new(line, "log", log);
    mirror_set_view_json(line, replay->board->given);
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
    json_t *line = json_pack("{ss ss ss si si ss ss? so so ss? so}", "type", "replay", "game",
                             meadow_data_text(record, "game"), "game_id",
                             meadow_data_text(record, "game_id"), "ply", ply, "plies",
                             replay_length(replay), "board", meadow_board_compact(replay->board),
                             "last", *last ? last : NULL, "players", players, "scores", scores,
                             "threw_away", replay_thrown_away(replay, ply), "result", result);
    if (replay->frame_count) add_frame(line, replay);
    return line;
}
