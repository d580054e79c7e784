/* --plain: lines of text with no escape codes, for pipes and screen readers. */
#include "buffer.h"
#include "lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Cleans each line, and writes them all at once, after `gap`. */
static void print_after(struct session *session, const char *gap, const char *text) {
    struct buffer out = {0};
    buffer_append(&out, gap, strlen(gap));
    do {
        char clean[CALL_LINE_SIZE];
        size_t length = strcspn(text, "\n");
        buffer_append(&out, clean, strlen(text_clean(clean, sizeof clean, text, length)));
        buffer_append(&out, "\n", 1);
        text += length + (text[length] != '\0');
    } while (*text);
    buffer_append(&out, "", 1);
    lines_write(session, (char *)out.data);
    buffer_free(&out);
}

static void print(struct session *session, const char *text) {
    print_after(session, "", text);
}

static void note(struct session *session, enum tone tone, json_t *fields, const char *text) {
    (void)tone;
    /* The board text has the tally already. */
    const char *type = json_string_value(json_object_get(fields, "type"));
    if (!type || strcmp(type, "tally") != 0) print(session, text);
}

static void page(struct session *session, json_t *fields, const char *title, const char *text) {
    (void)fields;
    (void)title;
    print(session, text);
}

static void answer(struct session *session, const char *line, const char *code, const char *text) {
    (void)line;
    if (!code) return;
    char clean[PHRASE_SIZE];
    /* The prompt stands aside for stderr too. */
    lines_write(session, "");
    fprintf(stderr, "Refused (%s): %s\n", code,
            text_clean(clean, sizeof clean, text, strlen(text)));
}

static void introduce(struct session *session) {
    const meadow_room *room = session->room;
    const meadow_game *game = meadow_room_game(room);
    bool seated = meadow_room_my_seat(room) != MEADOW_NOBODY;
    print(session, phrase_of("%s %s.", seated ? "You are playing" : "You are watching",
                             phrase_room(room).text)
                       .text);
    if (!seated) return;
    print(session, room_news_invitation(session).text);
    print(session, phrase_of("%s Type rules or help for more.", meadow_game_move_help(game)).text);
}

static void room(struct session *session, json_t *state, bool entered) {
    (void)state;
    if (entered) introduce(session);
    char *text = meadow_room_text(session->room);
    print_after(session, "\n", text);
    free(text);
    if (meadow_room_phase(session->room) != MEADOW_PHASE_OVER) return;
    const char *id = meadow_room_game_id(session->room);
    if (meadow_room_my_seat(session->room) != MEADOW_NOBODY && !session->series.results_left)
        print(session, phrase_of("Type again for another game, replay %s, or quit.", id).text);
}

static void your_turn(struct session *session) {
    const meadow_board *board = meadow_room_board(session->room);
    print(session, phrase_of("Your move. %s", phrase_move_help(board).text).text);
}

static void listing(struct session *session) {
    const struct listing *list = &session->listing;
    if (!list->query.page && (list->count || list->summary)) print(session, list->title);
    if (!list->query.page && !list->count) print(session, list->if_empty);
    if (list->count) print(session, listing_align(list, list->headings).text);
    for (size_t i = 0; i < list->count; i++)
        print(session, listing_align(list, list->rows[i].cells).text);
    if (!list->next[0] || list->query.all) return;
    print(session, session->line_is_opening
                       ? phrase_of("There is more: add --all, or --cursor '%s'", list->next).text
                       : "There is more: type more.");
}

static void replay(struct session *session) {
    const struct replay *shown = &session->replay;
    struct phrase scores = {""};
    for (int player = 0; player < replay_players(shown); player++) {
        const char *label = meadow_game_player_label(meadow_board_game(shown->board), player);
        phrase_add(&scores, ", ", "%s", replay_player(shown, player));
        if (label) phrase_add(&scores, " ", "(%s)", label);
        phrase_add(&scores, " ", "%d", meadow_board_score(shown->board, player));
    }
    print(session, phrase_of("\n%s\n%sScore: %s", replay_caption(shown).text,
                             meadow_board_text(shown->board), scores.text)
                       .text);
    if (session->attended && meadow_board_ply(shown->board) == 0)
        print(session, "Press Enter for the next move, or type back, first, last, goto N or quit.");
}

const struct front plain_front = {
    .note = note,
    .page = page,
    .answer = answer,
    .room = room,
    .your_turn = your_turn,
    .listing = listing,
    .replay = replay,
};
