#include "scenes.h"
#include "support.h"

#include <stdio.h>
#include <string.h>

enum {
    REFRESH_MS = 3000,
    RULES_REFRESH_MS = 30000,
    TITLE_WIDTH = 7,
    PANE_ROWS = 20,
    SIDE_WIDTH = 26
};

void lobby_refresh(struct lobby *lobby, struct session *session) {
    static const enum listing_kind kinds[PANE_COUNT] = {LISTING_MY_ROOMS, LISTING_ROOMS,
                                                        LISTING_ONLINE, LISTING_LEADERS};
    meadow_client *client = session->client;
    if (!client || meadow_client_status(client) != MEADOW_STATUS_ONLINE) return;
    if (meadow_client_unanswered_count(client) || lib_now_ms() < lobby->refresh_at_ms) return;
    lobby->refresh_at_ms = lib_now_ms() + REFRESH_MS;
    for (size_t pane = session->is_guest ? PANE_ROOMS : 0; pane < PANE_COUNT; pane++) {
        struct listing_query *query = &lobby->panes[pane].query;
        query->kind = kinds[pane];
        query->limit = PANE_ROWS;
        if (pane == PANE_LEADERS && !query->subject[0])
            snprintf(query->subject, sizeof query->subject, "%s",
                     meadow_game_name(meadow_game_at(0)));
        lobby->requests[pane] = listing_ask(&lobby->panes[pane], client);
    }
    if (lib_now_ms() < lobby->rules_at_ms) return;
    lobby->rules_at_ms = lib_now_ms() + RULES_REFRESH_MS;
    lobby->rules_request = meadow_get_rules(client, NULL, NULL, PANE_ROWS);
}

void lobby_take_reply(struct lobby *lobby, const struct session *session,
                      const meadow_event *reply) {
    if (meadow_event_request(reply) == lobby->rules_request && !meadow_event_is_temporary(reply)) {
        meadow_data_free(lobby->rules);
        lobby->rules = meadow_data_copy(meadow_event_data(reply));
    }
    for (size_t pane = 0; pane < PANE_COUNT; pane++) {
        if (lobby->requests[pane] != meadow_event_request(reply)) continue;
        lobby->requests[pane] = 0;
        if (!meadow_event_code(reply))
            listing_fill(&lobby->panes[pane], meadow_event_data(reply),
                         meadow_client_name(session->client));
    }
}

void lobby_free(struct lobby *lobby) {
    meadow_data_free(lobby->rules);
    for (size_t pane = 0; pane < PANE_COUNT; pane++) listing_clear(&lobby->panes[pane]);
}

void lobby_draw_play_buttons(struct targets *targets, struct area *line, const char *name) {
    static const struct {
        const char *label, *options, *hint;
    } contests[] = {
        {"3+2", "--clock 3+2", "a rated game, with 3 minutes each and 2 seconds more a move"},
        {"Easy bot", "--bot easy", "a gentle first game"},
        {"Normal bot", "--bot normal", "a bot that looks ahead"},
        {"Hard bot", "--bot hard", "the strongest bot"},
    };
    const meadow_game *game = meadow_game_find(name);
    bool contest = !game || meadow_game_is_contest(game);
    targets_button(targets, line, "Quick play", text_of("play %s", name).text,
                   contest ? "a rated game, untimed; you can play a bot if no one comes"
                           : "join whoever is there, or start on your own");
    targets_prefer_last(targets);
    for (size_t i = 0; contest && i < COUNT_OF(contests); i++)
        targets_button(targets, line, contests[i].label,
                       text_of("play %s %s", name, contests[i].options).text, contests[i].hint);
    targets_button(targets, line, "Friend", text_of("play %s --private", name).text,
                   "make a private room, with an invite to send");
}

/* Returns the rest of the line. */
static struct area draw_title(struct area line, const char *title) {
    canvas_print(line, 0, 0, STYLE_BOLD, "%s", title);
    return (struct area){line.top, line.left + TITLE_WIDTH, 1, line.width - TITLE_WIDTH};
}

static void draw_game(struct targets *targets, struct area line, const meadow_game *game) {
    const char *name = meadow_game_name(game);
    line = draw_title(line, meadow_game_title(game));
    lobby_draw_play_buttons(targets, &line, name);
    targets_button(targets, &line, "Rules", text_of("rules %s", name).text, "read the rules");
}

/* Each leads to its rules, which have the buttons to play it. Returns whether there are any. */
static bool draw_lua_games(struct targets *targets, struct area line, const meadow_data *rules) {
    static const char all[] = "All";
    bool any = false;
    for (size_t i = 0; i < meadow_data_count(rules, "games"); i++) {
        const meadow_data *game = meadow_data_part_at(rules, "games", i);
        const char *name = meadow_data_text(game, "game");
        if (meadow_game_find(name)) continue;
        if (!any) line = draw_title(line, "More"), line.width -= (int)sizeof all + 2;
        any = true;
        targets_button(targets, &line, meadow_data_text(game, "title"),
                       text_of("rules %s", name).text, "read its rules, and play it");
    }
    line.width += (int)sizeof all + 2;
    if (any) targets_button(targets, &line, all, "rules", "read about every game here");
    return any;
}

static void draw_entry(struct targets *targets, const struct following *following,
                       struct area line) {
    const char *name = meadow_data_text(following->facts, "name");
    if (!following_plays_on(following)) return;
    targets_button(targets, &line, "Standings", text_of("tournament show %s", name).text,
                   "see the tournament");
    canvas_print(line, 0, 0, MEADOW_COLOUR_BLUE, "You are in %s, and will be taken to each game.",
                 name);
}

static void draw_challenge(struct screen *screen, struct area line) {
    const struct challenge *newest = challenges_find(&screen->session->challenges, NULL);
    screen->targets.group = 1;
    if (!newest) {
        draw_entry(&screen->targets, &screen->session->following, line);
        return;
    }
    targets_button(&screen->targets, &line, "Accept", text_of("accept %s", newest->from).text,
                   "start this game");
    targets_button(&screen->targets, &line, "Decline", text_of("decline %s", newest->from).text,
                   "turn it down");
    canvas_print(line, 0, 0, MEADOW_COLOUR_YELLOW | STYLE_BOLD, "%s challenges you: %s",
                 newest->from, newest->terms);
}

static void draw_pane(struct screen *screen, struct area area, enum pane pane) {
    static const char *const commands[PANE_COUNT] = {"games", "rooms", "who", "leaderboard"};
    const struct listing *listing = &screen->lobby.panes[pane];
    if (!listing->headings || area.height < 2) return;
    screen->targets.group = 2 + (int)pane;
    canvas_heading(area, 0, listing->title.text);
    if (!listing->count) canvas_print(area, 1, 2, STYLE_DIM, "%s", listing->if_empty);
    bool overflows = listing->next[0] || (int)listing->count >= area.height;
    int row = 1;
    for (size_t i = 0; i < listing->count && row < area.height - overflows; i++) {
        const struct listing_row *item = &listing->rows[i];
        targets_row(&screen->targets, area, row++,
                    strstr(item->brief.text, "\tyour move") ? MEADOW_COLOUR_YELLOW | STYLE_BOLD
                                                            : MEADOW_COLOUR_PLAIN,
                    listing_align(listing, item->brief.text, true).text, item->action.text);
    }
    struct short_text action = text_of("%s", commands[pane]);
    if (listing->query.subject[0]) text_add(&action, " ", "%s", listing->query.subject);
    if (overflows) targets_row(&screen->targets, area, row, STYLE_DIM, "more...", action.text);
}

enum { BUTTONS_WIDTH = 72 };

static void draw_buttons(struct targets *targets, struct area body, int rows) {
    struct area line = area_line(body, body.height - rows);
    targets->group = 2 + PANE_COUNT;
    targets_button(targets, &line, "History", "history", "your finished games, to replay");
    targets_button(targets, &line, "Profile", "profile", "your ratings");
    targets_button(targets, &line, "Leaderboards",
                   text_of("leaderboard %s", meadow_game_name(meadow_game_at(0))).text,
                   "the best players at each game");
    targets_button(targets, &line, "Tournaments", "tournament list",
                   "enter, watch or organise one");
    if (rows > 1) line = area_line(body, body.height - 1);
    targets_button(targets, &line, "Devices", "keys", "link or revoke a device");
    targets_button(targets, &line, "Help", "help", "everything that you can type");
    targets_button(targets, &line, "Quit", "quit", "exit; your unfinished games wait for you");
}

void draw_lobby_scene(struct screen *screen, struct area body) {
    /* A second row of buttons takes the place of the blank row at the top. */
    int button_rows = body.width < BUTTONS_WIDTH ? 2 : 1, row = 2 - button_rows;
    canvas_heading(body, row++, "Play");
    for (size_t i = 0; i < meadow_game_count(); i++)
        draw_game(&screen->targets, area_line(body, row++), meadow_game_at(i));
    row += draw_lua_games(&screen->targets, area_line(body, row), screen->lobby.rules);
    draw_challenge(screen, area_line(body, row++));

    int rows = body.height - row - button_rows, upper = rows / 2 - 1, lower = rows - upper - 2;
    int width = body.width - SIDE_WIDTH - 2, top = body.top + row, side = body.left + width + 2;
    draw_pane(screen, (struct area){top, body.left, upper, width}, PANE_MINE);
    draw_pane(screen, (struct area){top + upper + 1, body.left, lower, width}, PANE_ROOMS);
    draw_pane(screen, (struct area){top, side, upper, SIDE_WIDTH}, PANE_ONLINE);
    draw_pane(screen, (struct area){top + upper + 1, side, lower, SIDE_WIDTH}, PANE_LEADERS);
    draw_buttons(&screen->targets, body, button_rows);
}

void draw_name_scene(struct screen *screen, struct area body) {
    canvas_heading(body, 1, "Choose a name");
    int row = canvas_paragraph(body, 3, MEADOW_COLOUR_YELLOW, screen->session->name_trouble.text);
    canvas_paragraph(body, row + 1, MEADOW_COLOUR_PLAIN,
                     "Type a name below, and press Enter. A name is 2-20 letters, digits, - or _. "
                     "It stays yours on this server, with no password.\n\n"
                     "If the name is yours on another device, type link there, and here\n"
                     "  NAME --link-code CODE\n"
                     "If the server asks for a sign-up code, type\n"
                     "  NAME --signup-code CODE");
}
