/* A meadow_data is a protobuf message, read by the names of its fields. */
#include "board.h"
#include "mirror_message.h"
#include "record.h"
#include "support.h"

static const ProtobufCMessage *message_of(const meadow_data *data) {
    return (const ProtobufCMessage *)data;
}

static bool is_a(const meadow_data *data, const ProtobufCMessageDescriptor *type) {
    return data && message_of(data)->descriptor == type;
}

static const ProtobufCFieldDescriptor *find(const meadow_data *data, const char *field) {
    if (!data) return NULL;
    return protobuf_c_message_descriptor_get_field_by_name(message_of(data)->descriptor, field);
}

size_t meadow_data_count(const meadow_data *data, const char *field) {
    return message_count(message_of(data), find(data, field));
}

const char *meadow_data_text_at(const meadow_data *data, const char *field, size_t index) {
    return message_text(message_of(data), find(data, field), index);
}

int64_t meadow_data_number_at(const meadow_data *data, const char *field, size_t index) {
    return message_number(message_of(data), find(data, field), index);
}

const meadow_data *meadow_data_part_at(const meadow_data *data, const char *field, size_t index) {
    return (const meadow_data *)message_part(message_of(data), find(data, field), index);
}

const char *meadow_data_text(const meadow_data *data, const char *field) {
    return meadow_data_text_at(data, field, 0);
}

int64_t meadow_data_number(const meadow_data *data, const char *field) {
    return meadow_data_number_at(data, field, 0);
}

double meadow_data_decimal(const meadow_data *data, const char *field) {
    return message_decimal(message_of(data), find(data, field), 0);
}

const meadow_data *meadow_data_part(const meadow_data *data, const char *field) {
    return meadow_data_part_at(data, field, 0);
}

char *meadow_data_json(const meadow_data *data) {
    return lib_json_line(message_json(message_of(data)));
}

static meadow_board *board_of_state(const Meadow__State *state, struct game_error *error) {
    struct mirror mirror = {0};
    if (mirror_accept_state(&mirror, state, error) != MIRROR_APPLIED) return NULL;
    meadow_board *board = lib_board_own(&mirror.board, mirror.given);
    mirror_free(&mirror);
    return board;
}

static bool scores_agree(const Meadow__GameRecord *record, const struct mirror_board *game) {
    for (size_t i = 0; i < record->n_players; i++)
        if (i >= GAME_MAX_PLAYERS || record->players[i]->score != game->state.scores[i])
            return false;
    return true;
}

/* A record has no board to check a guess against, so its scores serve. */
static meadow_board *board_of_record(const Meadow__GameRecord *record, struct game_error *error) {
    if (record->script) {
        game_fail(error, "no_such_game", "only a server can show the positions of a Lua game");
        return NULL;
    }
    struct mirror_board game;
    bool loaded = mirror_board_load(&game, record->game, record->options, record->n_options,
                                    record->history, error) ||
                  (mirror_board_guess(&game, record->game, record->options, record->n_options,
                                      record->history) &&
                   scores_agree(record, &game));
    return loaded ? lib_board_own(&game, NULL) : NULL;
}

meadow_board *meadow_data_board(const meadow_data *data, char error[MEADOW_ERROR_SIZE]) {
    struct game_error refusal = {.message = "this is neither a game's record nor a room's state"};
    meadow_board *board = NULL;
    if (is_a(data, &meadow__state__descriptor))
        board = board_of_state((const Meadow__State *)data, &refusal);
    if (is_a(data, &meadow__game_record__descriptor))
        board = board_of_record((const Meadow__GameRecord *)data, &refusal);
    if (!board) lib_fail(error, "%s", refusal.message);
    return board;
}

meadow_board *meadow_frame_board(const meadow_data *record, const meadow_data *frame) {
    if (!is_a(record, &meadow__game_record__descriptor) || !meadow_data_part(record, "script") ||
        !is_a(frame, &meadow__frame__descriptor))
        return NULL;
    struct mirror_board game;
    mirror_board_start(&game, &mirror_unknown_game, &(struct game_options){0});
    meadow_board *board = lib_board_own(&game, NULL);
    board->given =
        scripted_state_of_frame((const Meadow__GameRecord *)record, (const Meadow__Frame *)frame);
    return board;
}

char *meadow_record_text(const meadow_data *record) {
    if (!is_a(record, &meadow__game_record__descriptor)) return NULL;
    struct arena arena = {0};
    char *text = NULL;
    lib_set_text(&text, record_format(&arena, (const Meadow__GameRecord *)record));
    arena_free(&arena);
    return text;
}

meadow_data *meadow_record_read(const char *path, char error[MEADOW_ERROR_SIZE]) {
    struct arena arena = {0};
    char problem[TEXT_PROBLEM_SIZE];
    meadow_data *record = meadow_data_copy((meadow_data *)record_read(&arena, path, problem));
    arena_free(&arena);
    if (!record) lib_fail_on_file(error, problem);
    return record;
}

meadow_data *meadow_data_copy(const meadow_data *data) {
    return data ? message_copy(message_of(data)) : NULL;
}

void meadow_data_free(meadow_data *data) {
    if (data) protobuf_c_message_free_unpacked((ProtobufCMessage *)data, NULL);
}
