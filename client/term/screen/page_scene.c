/* Text that scrolls: a page, a list and the log. */
#include "qr_drawing.h"
#include "scenes.h"

#include <string.h>

enum { CLOSE_WIDTH = sizeof "[Close]" };

static int count_lines(const char *text, int width) {
    int lines = 0;
    for (; *text; lines++) canvas_wrap(text, width, &text);
    return lines;
}

int clamp_scroll(int *scroll, int lines, int height) {
    if (*scroll > lines - height) *scroll = lines - height;
    if (*scroll < 0) *scroll = 0;
    return *scroll;
}

/* Draws the title, and returns the part between it and the buttons. */
static struct area open_page(struct area body, const char *title) {
    canvas_heading(body, 1, title);
    return (struct area){body.top + 2, body.left, body.height - 3, body.width};
}

static void close_page(struct screen *screen, struct area line, bool more_below) {
    targets_button(&screen->targets, &line, "Close", ACTION_BACK, "go back");
    targets_prefer_last(&screen->targets);
    if (more_below) canvas_print(line, 0, 1, STYLE_BOLD, "There is more below: press PgDn.");
}

void draw_page_scene(struct screen *screen, struct area body) {
    struct area area = open_page(body, screen->page_title.text);
    int lines = count_lines(screen->page, area.width);
    int scroll = clamp_scroll(&screen->scroll, lines, area.height);
    int end = canvas_paragraph(area, -scroll, MEADOW_COLOUR_PLAIN, screen->page);
    struct area line = area_line(body, body.height - 1);
    const struct session *session = screen->session;
    bool more_below = scroll + area.height < lines;
    if (screen->page_link.text[0] &&
        !qr_draw(screen->page_link.text, area_below(area, end + 1)).width) {
        targets_button(&screen->targets, &line, "QR code", ACTION_QR_CODE,
                       "show the link for a phone to scan");
        targets_prefer_last(&screen->targets);
    }
    /* A built-in game has these in the lobby. */
    const char *game = screen->page_game.text;
    if (*game && !meadow_game_find(game) && !session->room && !session->replay.board) {
        line.width -= CLOSE_WIDTH;
        lobby_draw_play_buttons(&screen->targets, &line, game);
        line.width += CLOSE_WIDTH;
    }
    close_page(screen, line, more_below);
}

static void draw_profile_buttons(struct screen *screen, struct area *line, const char *name) {
    struct targets *targets = &screen->targets;
    targets_button(targets, line, "History", text_of("history %s", name).text, "finished games");
    meadow_client *client = screen->session->client;
    if (!client || strcmp(name, meadow_client_name(client)) == 0) return;
    for (size_t i = 0; i < meadow_game_count(); i++) {
        const meadow_game *game = meadow_game_at(i);
        if (!meadow_game_is_contest(game)) continue;
        targets_button(targets, line, text_of("Challenge: %s", meadow_game_title(game)).text,
                       text_of("challenge %s %s", name, meadow_game_name(game)).text,
                       "offer a rated game");
    }
    targets_button(targets, line, "Block", text_of("block %s ", name).text,
                   "stop their chat and challenges; Enter again confirms it");
}

static void draw_listing_buttons(struct screen *screen, struct area *line) {
    struct targets *targets = &screen->targets;
    const struct listing *listing = &screen->session->listing;
    enum listing_kind kind = listing->query.kind;
    if (listing->next[0]) targets_button(targets, line, "Next page", "more", "show more");
    if (kind == LISTING_PROFILE) draw_profile_buttons(screen, line, listing->query.subject);
    if (kind == LISTING_TOURNAMENTS)
        targets_button(targets, line, "Organise", "tournament create --format swiss ",
                       "add a name and a game; the other format is round-robin");
    if (kind == LISTING_KEYS)
        targets_button(targets, line, "Link a device", "link", "make a code for another device");
    for (size_t i = 0; kind == LISTING_LEADERS && i < meadow_game_count(); i++)
        targets_button(targets, line, meadow_game_title(meadow_game_at(i)),
                       text_of("leaderboard %s", meadow_game_name(meadow_game_at(i))).text,
                       "show this leaderboard");
}

void draw_listing_scene(struct screen *screen, struct area body) {
    const struct listing *listing = &screen->session->listing;
    struct short_text title = listing->title;
    if (listing->pages > 1) text_add(&title, ", ", "page %u", listing->pages);
    struct area area = open_page(body, title.text);
    if (listing->headings)
        canvas_print(area, 0, 2, STYLE_DIM, "%s",
                     listing->count ? listing_align(listing, listing->headings, false).text
                                    : listing->if_empty);
    area.top++;
    area.height--;
    int count = (int)listing->count, scroll = clamp_scroll(&screen->scroll, count, area.height);
    for (int i = scroll; i < count && i - scroll < area.height; i++) {
        targets_row(&screen->targets, area, i - scroll, MEADOW_COLOUR_PLAIN,
                    listing_align(listing, listing->rows[i].cells.text, false).text,
                    listing->rows[i].action.text);
        targets_prefer_last(&screen->targets);
    }
    struct area line = area_line(body, body.height - 1);
    screen->targets.group = 1;
    draw_listing_buttons(screen, &line);
    close_page(screen, line, scroll + area.height < count);
}

void draw_log(struct screen *screen, struct area area) {
    static const unsigned styles[] = {[TONE_NEWS] = MEADOW_COLOUR_BLUE,
                                      [TONE_CHAT] = MEADOW_COLOUR_PLAIN,
                                      [TONE_GAME] = MEADOW_COLOUR_GREEN,
                                      [TONE_URGENT] = MEADOW_COLOUR_YELLOW | STYLE_BOLD,
                                      [TONE_QUIET] = STYLE_DIM};
    size_t oldest = screen->logged > SCREEN_LOG_LINES ? screen->logged - SCREEN_LOG_LINES : 0;
    int lines = 0;
    for (size_t i = oldest; i < screen->logged; i++)
        lines += count_lines(screen->log[i % SCREEN_LOG_LINES].text.text, area.width);
    int row = clamp_scroll(&screen->log_scroll, lines, area.height);
    if (lines > area.height) row -= lines - area.height;
    for (size_t i = oldest; i < screen->logged; i++) {
        const struct log_line *line = &screen->log[i % SCREEN_LOG_LINES];
        row = canvas_paragraph(area, row, styles[line->tone], line->text.text);
    }
}
