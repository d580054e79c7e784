/* --json: one object a line. */
#include "buffer.h"
#include "lines.h"

#include <stdlib.h>
#include <string.h>

static void print(struct session *session, const json_t *fields, size_t flags) {
    char *text = json_dumps(fields, JSON_COMPACT | flags);
    if (!text) return;
    /* One write for the whole line, so that a reader never sees half of it. */
    size_t length = strlen(text);
    char *line = reallocate(text, length + 2);
    memcpy(line + length, "\n", 2);
    lines_write(session, line);
    free(line);
}

static void print_new(struct session *session, json_t *fields, size_t flags) {
    print(session, fields, flags);
    json_decref(fields);
}

static json_t *clean_string(const char *text) {
    char clean[CALL_LINE_SIZE];
    return json_string(text_clean(clean, sizeof clean, text, strlen(text)));
}

static void note(struct session *session, enum tone tone, json_t *fields, const char *text) {
    if (tone != TONE_CHAT) json_object_set_new(fields, "message", clean_string(text));
    print(session, fields, 0);
}

static void page(struct session *session, json_t *fields, const char *title, const char *text) {
    (void)title;
    (void)text;
    print(session, fields, 0);
}

/* A line comes back exactly as it was sent if it is UTF-8, and so with every oddity escaped. */
static void answer(struct session *session, const char *line, const char *code, const char *text) {
    json_t *echo = line ? json_string(line) : json_null();
    json_t *fields = json_pack("{ss so}", "type", code ? "error" : "ok", "line",
                               line && !echo ? clean_string(line) : echo);
    if (code) {
        json_object_set_new(fields, "code", clean_string(code));
        json_object_set_new(fields, "message", clean_string(text));
    }
    print_new(session, fields, JSON_ENSURE_ASCII);
}

static void failure(struct session *session, const char *code, const char *text) {
    answer(session, NULL, code, text);
}

static void room(struct session *session, json_t *state, bool entered) {
    (void)entered;
    print(session, state, 0);
}

static void your_turn(struct session *session) {
    const meadow_board *board = meadow_room_board(session->room);
    json_t *legal = json_array();
    for (size_t i = 0; i < meadow_board_legal_count(board); i++)
        json_array_append_new(legal, json_string(meadow_board_legal(board, i)));
    print_new(session,
              json_pack("{ss si so}", "type", "your_turn", "ply", meadow_board_ply(board), "legal",
                        legal),
              0);
}

static void listing(struct session *session) {
    const struct listing *list = &session->listing;
    if (list->summary) print(session, list->summary, 0);
    for (size_t i = 0; i < list->count; i++) print(session, list->rows[i].fields, 0);
    if (list->next[0] && !list->query.all)
        print_new(session, json_pack("{ss ss}", "type", "more", "next", list->next), 0);
}

static void replay(struct session *session) {
    print_new(session, replay_json(&session->replay), 0);
}

const struct front json_front = {
    .note = note,
    .page = page,
    .answer = answer,
    .room = room,
    .your_turn = your_turn,
    .listing = listing,
    .replay = replay,
    .failure = failure,
};
