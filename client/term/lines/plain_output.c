/* --plain: lines of text with no escape codes, for pipes and screen readers. */
#include "lines.h"
#include "qr_code.h"

#include <stdlib.h>
#include <string.h>

/* Cleans each line. */
static void print(struct buffer *out, const char *text) {
    do {
        size_t length = strcspn(text, "\n");
        char *clean = allocate(length + 1);
        buffer_print(out, "%s\n", text_clean(clean, length + 1, text, length));
        free(clean);
        text += length + (text[length] != '\0');
    } while (*text);
}

static void print_room(struct buffer *out, const struct session *session, bool entered) {
    const meadow_room *room = session->room;
    bool seated = meadow_room_my_seat(room) != MEADOW_NOBODY;
    if (entered)
        print(out,
              text_of("You are %s %s.", seated ? "playing" : "watching", describe_room(room).text)
                  .text);
    bool is_fixture = *meadow_room_tournament(room);
    if (entered && seated) {
        if (!is_fixture) print(out, describe_invitation(session->client, room).text);
        if (!is_fixture && meadow_room_link(room)) print(out, "Type invite for a QR code.");
        buffer_print(out, "%s Type rules or help for more.\n",
                     meadow_game_move_help(meadow_room_game(room)));
    }
    char *text = meadow_room_text(room);
    print(out, "");
    print(out, text);
    free(text);
    if (meadow_room_phase(room) == MEADOW_PHASE_OVER && seated && !session->results_left &&
        !is_fixture)
        buffer_print(out, "Type again for another game, replay %s, or quit.\n",
                     meadow_room_game_id(room));
}

/* With no colours to choose, one for each kind of terminal. Only on request, since it is noise to a
 * screen reader. */
static void print_codes(struct buffer *out, const char *link) {
    for (int light_ink = 0; *link && light_ink < 2; light_ink++) {
        struct qr_code code = qr_code_make(link, light_ink);
        if (code.lines)
            buffer_print(out, "On a %s background, scan this:\n\n%s\n",
                         light_ink ? "dark" : "light", code.lines);
        free(code.lines);
    }
}

static void print_listing(struct buffer *out, const struct session *session) {
    const struct listing *list = &session->listing;
    if (list->pages == 1 && (list->count || list->summary)) print(out, list->title.text);
    if (list->pages == 1 && !list->count) print(out, list->if_empty);
    if (list->count) print(out, listing_align(list, list->headings, false).text);
    for (size_t i = 0; i < list->count; i++)
        print(out, listing_align(list, list->rows[i].cells.text, false).text);
    if (!list->next[0] || list->query.all) return;
    print(out, session->line_is_startup
                   ? text_of("There is more: add --all, or --cursor '%s'", list->next).text
                   : "There is more: type more.");
}

static void print_replay(struct buffer *out, const struct session *session) {
    const struct replay *shown = &session->replay;
    struct short_text scores = {""};
    for (int player = 0; player < replay_players(shown); player++) {
        const char *label = meadow_game_player_label(meadow_board_game(shown->board), player);
        text_add(&scores, ", ", "%s", replay_player(shown, player));
        if (label) text_add(&scores, " ", "(%s)", label);
        text_add(&scores, " ", "%d", meadow_board_score(shown->board, player));
    }
    print(out, text_of("\n%s", replay_caption(shown).text).text);
    for (size_t i = 0; i < meadow_board_log_count(shown->board); i++)
        buffer_print(out, "* %s\n", meadow_data_text(meadow_board_log(shown->board, i), "text"));
    print(out, meadow_board_text(shown->board));
    /* A view has its scores already. */
    if (!meadow_board_view(shown->board)) print(out, text_of("Score: %s", scores.text).text);
    if (session->attended && meadow_board_ply(shown->board) == 0)
        print(out, "Press Enter for the next move, or type back, first, last, goto N or quit.");
}

void plain_output(const struct session *session, const struct news *news, struct buffer *out) {
    enum news_kind kind = news->kind;
    /* The board text has the tally and the log already. */
    if (kind == NEWS_NOTE && news->tone != TONE_GAME &&
        strcmp(news_field(news, "type"), "tally") != 0)
        print(out, news->text.text);
    /* The codes fill a screen, and would push the words off its top if they came last. */
    if (kind == NEWS_PAGE) print_codes(out, news_field(news, "link"));
    if (kind == NEWS_PAGE || kind == NEWS_TABLE) print(out, news_field(news, "text"));
    if (kind == NEWS_ENTERED || kind == NEWS_STATE) print_room(out, session, kind == NEWS_ENTERED);
    if (kind == NEWS_YOUR_TURN)
        print(out,
              text_of("Your move. %s", describe_move_help(meadow_room_board(session->room)).text)
                  .text);
    if (kind == NEWS_LISTING) print_listing(out, session);
    if (kind == NEWS_REPLAY) print_replay(out, session);
}
