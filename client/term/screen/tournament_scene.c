/* The tournament that the session follows: its standings, its latest games and the organiser's
 * acts, as one list that scrolls. */
#include "qr_drawing.h"
#include "scenes.h"
#include "tournament_text.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP_ROWS, GROUP_BUTTONS };
enum { TABLE_WIDTH = sizeof TOURNAMENT_PLACE_HEADINGS + 3 };

static bool is_organiser(const struct session *session) {
    return strcmp(meadow_data_text(session->following.facts, "organiser"),
                  meadow_client_name(session->client)) == 0;
}

static bool is_within(struct area area, int row) {
    return row >= 0 && row < area.height;
}

/* Each of these draws from `row`, which may be above the area, and returns the row after. */

static int draw_places(struct screen *screen, struct area area, int row) {
    const struct session *session = screen->session;
    const struct tournament_report *report = &session->following.report;
    const meadow_data *place = report_item(report, MEADOW_TOURNAMENT_PLACES, 0);
    if (report->facts)
        canvas_print(area, row, 2, STYLE_DIM, "%s",
                     place ? TOURNAMENT_PLACE_HEADINGS : "No one has entered yet.");
    row++;
    for (size_t i = 0; (place = report_item(report, MEADOW_TOURNAMENT_PLACES, i)); i++, row++) {
        const char *name = meadow_data_text(place, "name");
        bool is_me = strcmp(name, meadow_client_name(session->client)) == 0;
        if (is_within(area, row))
            targets_row(&screen->targets, area, row, is_me ? STYLE_BOLD : MEADOW_COLOUR_PLAIN,
                        tournament_place_text(place).text, text_of("profile %s", name).text);
    }
    return row;
}

static struct short_text action_for(const meadow_data *facts, const meadow_data *pairing) {
    const char *room = meadow_data_text(pairing, "room");
    if (!*room) return text_of("replay %s", meadow_data_text(pairing, "game_id"));
    return text_of("%s %s", strcmp(room, meadow_data_text(facts, "room")) ? "watch" : "join", room);
}

static int draw_games(struct screen *screen, struct area area, int row) {
    const struct following *following = &screen->session->following;
    const struct tournament_report *report = &following->report;
    const meadow_data *pairing = report_item(report, MEADOW_TOURNAMENT_PAIRINGS, 0);
    if (!pairing) return row;
    canvas_print(area, row + 1, 2, STYLE_DIM, "GAME  LATEST GAMES");
    row += 2;
    for (size_t i = 0; (pairing = report_item(report, MEADOW_TOURNAMENT_PAIRINGS, i)); i++, row++) {
        if (!is_within(area, row)) continue;
        struct short_text text =
            text_of("%4lld  %s", (long long)meadow_data_number(pairing, "number"),
                    tournament_pairing_text(report, pairing).text);
        if (*meadow_data_text(pairing, "game_id"))
            targets_row(&screen->targets, area, row, MEADOW_COLOUR_PLAIN, text.text,
                        action_for(following->facts, pairing).text);
        else
            canvas_print(area, row, 2, MEADOW_COLOUR_PLAIN, "%s", text.text);
    }
    return row;
}

static int draw_acts(const struct tournament_report *report, struct area area, int row) {
    const meadow_data *act = NULL;
    for (size_t i = 0; (act = report_item(report, MEADOW_TOURNAMENT_ACTS, i)); i++)
        row = canvas_paragraph(area, row + (i == 0), MEADOW_COLOUR_YELLOW,
                               meadow_data_text(act, "message"));
    return row;
}

static void action_button(struct screen *screen, struct area *line, const char *label,
                          const char *action, bool waits, const char *hint) {
    const char *name = meadow_data_text(screen->session->following.facts, "name");
    targets_button(&screen->targets, line, label,
                   text_of("tournament %s %s%s", action, name, waits ? " " : "").text, hint);
}

static void draw_buttons(struct screen *screen, struct area line) {
    const struct following *following = &screen->session->following;
    bool waiting = tournament_is_in(following->facts, MEADOW_PHASE_WAITING);
    bool over = tournament_is_in(following->facts, MEADOW_PHASE_OVER);
    bool organises = is_organiser(screen->session);
    screen->targets.group = GROUP_BUTTONS;
    if (!over && !following_plays_on(following)) {
        action_button(screen, &line, "Enter", "join", false, "play, and be taken to each game");
        if (!organises) targets_prefer_last(&screen->targets);
    }
    if (organises && waiting)
        action_button(screen, &line, "Start", "start", true, "begin; Enter again confirms it");
    if (waiting)
        action_button(screen, &line, "Invite", "invite", false, "show how a player enters");
    if (organises && waiting) targets_prefer_last(&screen->targets);
    if (!waiting) action_button(screen, &line, "Games", "games", false, "list every game");
    targets_button(&screen->targets, &line, "Close", ACTION_BACK, "go back");
    targets_prefer_last(&screen->targets);
    if (following_plays_on(following))
        action_button(screen, &line, "Leave", "leave", true, "Enter again confirms it");
    if (organises && !waiting)
        action_button(screen, &line, "Correct", "correct", true,
                      "add a game's number, and 1-0, 0-1, draw or 0-0");
    if (!organises || over) return;
    action_button(screen, &line, "Remove", "remove", true, "add an entrant's name");
    action_button(screen, &line, "Cancel", "cancel", true, "end it; Enter again confirms it");
}

/* Beside the table, in a wide window, while people can scan it to enter. */
static void draw_code(const struct session *session, struct area area) {
    char *link = meadow_tournament_link(session->client, session->following.facts);
    if (link && tournament_is_in(session->following.facts, MEADOW_PHASE_WAITING))
        qr_draw(link, (struct area){area.top, area.left + TABLE_WIDTH, area.height,
                                    area.width - TABLE_WIDTH});
    free(link);
}

void draw_tournament_scene(struct screen *screen, struct area body) {
    const struct following *following = &screen->session->following;
    struct area area = {body.top + 2, body.left, body.height - 4, body.width};
    canvas_heading(body, 1, tournament_heading(following->facts).text);
    draw_code(screen->session, area);
    if (area.width > TABLE_WIDTH) area.width = TABLE_WIDTH;
    screen->targets.group = GROUP_ROWS;
    int end = draw_acts(&following->report, area,
                        draw_games(screen, area, draw_places(screen, area, -screen->scroll)));
    clamp_scroll(&screen->scroll, end + screen->scroll, area.height);
    struct short_text status = tournament_prospect(following->facts);
    if (end > area.height) text_add(&status, " ", "PgDn shows more.");
    canvas_print(body, body.height - 2, 0, STYLE_BOLD, "%s", status.text);
    draw_buttons(screen, area_line(body, body.height - 1));
}
