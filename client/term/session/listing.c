#include "listing.h"

#include "mirror_output.h"
#include "tournament_text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static long long number(const meadow_data *data, const char *field) {
    return meadow_data_number(data, field);
}

static const char *bot_label(const meadow_data *player) {
    return number(player, "bot") ? " (bot)" : "";
}

static void room_row(struct listing_row *row, const meadow_data *room, const char *me) {
    const char *name = meadow_data_text(room, "room"), *game = meadow_data_text(room, "game");
    row->fields = json_pack("{ss}", "type", "room");
    json_object_update_new(row->fields, mirror_summary_json((const Meadow__RoomSummary *)room));
    struct short_text players = {""};
    bool mine = false, my_turn = describe_is_turn_of(room, me), open = number(room, "open_seats");
    for (size_t i = 0; i < meadow_data_count(room, "seats"); i++) {
        const char *player = meadow_data_text_at(room, "seats", i);
        text_add(&players, ", ", "%s", player);
        mine |= strcasecmp(player, me) == 0;
    }
    const char *phase = json_string_value(json_object_get(row->fields, "phase"));
    const char *status = my_turn ? "your move" : open && !mine ? "open seat" : phase;
    struct short_text terms =
        text_of("%s%s", describe_clock_in(room).text, number(room, "rated") ? " rated" : "");
    row->cells = text_of("%s\t%s\t%s\t%s\t%s", name, game, terms.text, status, players.text);
    if (number(room, "spectators"))
        text_add(&row->cells, " ", "(%lld watching)", number(room, "spectators"));
    row->brief =
        text_of("%s\t%s\t%s\t%s", game, terms.text, status, players.text[0] ? players.text : name);
    row->action = text_of("%s %s", mine || open ? "join" : "watch", name);
}

static void online_row(struct listing_row *row, const meadow_data *player, const char *me) {
    const char *name = meadow_data_text(player, "name");
    row->cells = text_of("%s%s", name, strcasecmp(name, me) == 0 ? " (you)" : bot_label(player));
    row->brief = row->cells;
    row->action = text_of("profile %s", name);
    row->fields =
        json_pack("{ss ss sb}", "type", "online", "name", name, "bot", (int)number(player, "bot"));
}

static struct short_text standing_cells(const meadow_data *standing) {
    if (!number(standing, "rating"))
        return text_of("tally %lld\t%lld", number(standing, "tally"), number(standing, "games"));
    return text_of("%lld +/-%lld\t%lld\t%lld\t%lld", number(standing, "rating"),
                   number(standing, "deviation"), number(standing, "games"),
                   number(standing, "wins"), number(standing, "draws"));
}

static void profile_row(struct listing_row *row, const meadow_data *standing, const char *me) {
    (void)me;
    const char *game = meadow_data_text(standing, "game");
    row->cells = text_of("%s\t%s", game, standing_cells(standing).text);
    row->action = text_of("leaderboard %s", game);
    row->fields = describe_as_json("standing", standing);
    json_object_del(row->fields, "rank");
}

static void leader_row(struct listing_row *row, const meadow_data *standing, const char *me) {
    (void)me;
    const char *name = meadow_data_text(standing, "name");
    long long rating = number(standing, "rating");
    row->cells = text_of("%lld\t%s%s\t%s", number(standing, "rank"), name, bot_label(standing),
                         standing_cells(standing).text);
    row->brief = text_of("%lld\t%s%s", rating ? rating : number(standing, "tally"), name,
                         bot_label(standing));
    row->action = text_of("profile %s", name);
    row->fields = describe_as_json("standing", standing);
}

static void game_row(struct listing_row *row, const meadow_data *record, const char *me) {
    (void)me;
    const char *id = meadow_data_text(record, "game_id"), *game = meadow_data_text(record, "game");
    struct short_text players = {""};
    json_t *names = json_array(), *scores = json_array(), *changes = json_array();
    for (size_t i = 0; i < meadow_data_count(record, "players"); i++) {
        const meadow_data *player = meadow_data_part_at(record, "players", i);
        text_add(&players, ", ", "%s%s", meadow_data_text(player, "name"), bot_label(player));
        if (number(record, "rated"))
            text_add(&players, " ", "%+lld", number(player, "rating_change"));
        json_array_append_new(names, json_string(meadow_data_text(player, "name")));
        json_array_append_new(scores, json_integer(number(player, "score")));
        json_array_append_new(changes, json_integer(number(player, "rating_change")));
    }
    row->cells = text_of("%s\t%s\t%s\t%s\t%s", id, describe_date(number(record, "ended_unix")).text,
                         game, describe_result(record).text, players.text);
    row->action = text_of("replay %s", id);
    row->fields =
        json_pack("{ss ss ss ss so so so so sb so sI}", "type", "game", "game_id", id, "game", game,
                  "room", meadow_data_text(record, "room"), "players", names, "scores", scores,
                  "result", describe_result_json(record), "clock", describe_clock_json(record),
                  "rated", (int)number(record, "rated"), "rating_changes", changes, "ended_unix",
                  number(record, "ended_unix"));
}

static void key_row(struct listing_row *row, const meadow_data *key, const char *me) {
    (void)me;
    const char *fingerprint = meadow_data_text(key, "fingerprint");
    row->cells = text_of("%s\t%s\t%s", fingerprint, describe_date(number(key, "added_unix")).text,
                         number(key, "current") ? "this device" : "");
    /* The trailing space has the user confirm the line: revoking is not for a stray click. */
    row->action = text_of("revoke %s ", fingerprint);
    row->fields = describe_as_json("key", key);
}

static void tournament_row(struct listing_row *row, const meadow_data *facts, const char *me) {
    (void)me;
    const char *name = meadow_data_text(facts, "name");
    row->cells = text_of("%s\t%s\t%s\t%s\t%lld\t%s", name, meadow_data_text(facts, "game"),
                         meadow_data_text(facts, "format"), describe_clock_in(facts).text,
                         number(facts, "entrants"), tournament_stage(facts).text);
    row->action = text_of("tournament show %s", name);
    row->fields = tournament_json(NULL, facts);
}

static const struct {
    const char *title, *field, *headings, *if_empty;
    void (*make_row)(struct listing_row *row, const meadow_data *item, const char *me);
} kinds[] = {
    [LISTING_ROOMS] = {"Public rooms", "rooms", "ROOM\tGAME\tCLOCK\tSTATUS\tPLAYERS",
                       "No public rooms are open.", room_row},
    [LISTING_MY_ROOMS] = {"Your games", "rooms", "ROOM\tGAME\tCLOCK\tSTATUS\tPLAYERS",
                          "You have no unfinished games.", room_row},
    [LISTING_ONLINE] = {"Online", "players", "NAME", "No one is online.", online_row},
    [LISTING_PROFILE] = {"Profile of", "standings", "GAME\tRATING\tGAMES\tWINS\tDRAWS",
                         "No rated games yet.", profile_row},
    [LISTING_HISTORY] = {"Finished games of", "games", "GAME_ID\tDATE\tGAME\tRESULT\tPLAYERS",
                         "No finished games yet.", game_row},
    [LISTING_LEADERS] = {"Leaders at", "standings", "RANK\tNAME\tRATING\tGAMES\tWINS\tDRAWS",
                         "No one is ranked yet.", leader_row},
    [LISTING_KEYS] = {"Your keys", "keys", "FINGERPRINT\tADDED", "No keys.", key_row},
    [LISTING_TOURNAMENTS] = {"Tournaments", "tournaments",
                             "NAME\tGAME\tFORMAT\tCLOCK\tENTRANTS\tSTATUS",
                             "There are no public tournaments.", tournament_row},
};

uint32_t listing_ask(const struct listing *listing, meadow_client *client) {
    const struct listing_query *query = &listing->query;
    const char *cursor = query->cursor[0] ? query->cursor : NULL;
    switch (query->kind) {
    case LISTING_ROOMS:
        return meadow_list_rooms(client, 0, cursor, query->limit);
    case LISTING_MY_ROOMS:
        return meadow_list_rooms(client, MEADOW_ROOMS_MINE, cursor, query->limit);
    case LISTING_ONLINE:
        return meadow_list_online(client, cursor, query->limit);
    case LISTING_PROFILE:
        return meadow_get_profile(client, query->subject);
    case LISTING_HISTORY:
        return meadow_list_games(client, query->subject, cursor, query->limit);
    case LISTING_LEADERS:
        return meadow_get_leaderboard(client, query->subject, cursor, query->limit);
    case LISTING_TOURNAMENTS:
        return meadow_list_tournaments(client, cursor, query->limit);
    default:
        return meadow_list_keys(client);
    }
}

static void fill_heading(struct listing *listing, const meadow_data *data) {
    const struct listing_query *query = &listing->query;
    listing->title = text_of("%s", kinds[query->kind].title);
    listing->headings = kinds[query->kind].headings;
    listing->if_empty = kinds[query->kind].if_empty;
    if (query->subject[0]) text_add(&listing->title, " ", "%s", query->subject);
    if (query->kind == LISTING_ONLINE)
        text_add(&listing->title, " ", "(%lld)", number(data, "total"));
    const meadow_game *game = meadow_game_find(query->subject);
    if (query->kind == LISTING_LEADERS && game && !meadow_game_is_contest(game))
        listing->headings = "RANK\tNAME\tTOTAL\tGAMES";
    if (query->kind == LISTING_PROFILE) {
        text_add(&listing->title, "", "%s: %s, joined %s", bot_label(data),
                 number(data, "online") ? "online" : "offline",
                 describe_date(number(data, "joined_unix")).text);
        listing->summary = describe_as_json("profile", data);
        json_object_del(listing->summary, "standings");
    }
}

void listing_fill(struct listing *listing, const meadow_data *data, const char *me) {
    listing_clear(listing);
    listing->pages++;
    fill_heading(listing, data);
    snprintf(listing->next, sizeof listing->next, "%s", meadow_data_text(data, "next"));
    const char *field = kinds[listing->query.kind].field;
    for (size_t i = 0; i < meadow_data_count(data, field) && i < LISTING_MAX_ROWS; i++)
        kinds[listing->query.kind].make_row(&listing->rows[listing->count++],
                                            meadow_data_part_at(data, field, i), me);
}

bool listing_turn_page(struct listing *listing) {
    if (!listing->next[0]) return false;
    memcpy(listing->query.cursor, listing->next, sizeof listing->next);
    return true;
}

void listing_clear(struct listing *listing) {
    json_decref(listing->summary);
    for (size_t i = 0; i < listing->count; i++) json_decref(listing->rows[i].fields);
    listing->summary = NULL;
    listing->headings = NULL;
    listing->count = 0;
    listing->title.text[0] = listing->next[0] = '\0';
}

static void widen(int widths[LISTING_MAX_COLUMNS], const char *cells) {
    for (size_t column = 0; column < LISTING_MAX_COLUMNS && *cells; column++) {
        int length = (int)strcspn(cells, "\t");
        if (length > widths[column]) widths[column] = length;
        cells += length + (cells[length] != '\0');
    }
}

struct short_text listing_align(const struct listing *listing, const char *cells, bool brief) {
    int widths[LISTING_MAX_COLUMNS] = {0};
    if (!brief) widen(widths, listing->headings);
    for (const struct listing_row *row = listing->rows; row < listing->rows + listing->count; row++)
        widen(widths, brief ? row->brief.text : row->cells.text);
    struct short_text line = {""};
    for (size_t column = 0; column < LISTING_MAX_COLUMNS && *cells; column++) {
        int length = (int)strcspn(cells, "\t");
        const char *rest = cells + length + (cells[length] != '\0');
        text_add(&line, "  ", "%-*.*s", *rest ? widths[column] : 0, length, cells);
        cells = rest;
    }
    return line;
}
