#include "listing.h"

#include "buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct row {
    struct phrase cells, brief, action;
    json_t *fields;
};

static long long number(const meadow_data *data, const char *field) {
    return meadow_data_number(data, field);
}

static const char *bot_label(const meadow_data *player) {
    return number(player, "bot") ? " (bot)" : "";
}

json_t *listing_json(const char *type, const meadow_data *data) {
    char *text = meadow_data_json(data);
    json_t *fields = json_pack("{ss}", "type", type);
    json_object_update_new(fields, json_loads(text, 0, NULL));
    free(text);
    return fields;
}

json_t *listing_clock_json(const meadow_data *data) {
    const meadow_data *clock = meadow_data_part(data, "clock");
    if (!clock) return json_null();
    return json_pack("{sI sI}", "base_ms", number(clock, "base_ms"), "increment_ms",
                     number(clock, "increment_ms"));
}

static const char *phase_name(const meadow_data *room) {
    static const char *const names[] = {"waiting", "playing", "over"};
    unsigned long long phase = (unsigned long long)number(room, "phase");
    return phase < COUNT_OF(names) ? names[phase] : "unknown";
}

static void room_row(struct row *row, const meadow_data *room, const char *me) {
    const char *name = meadow_data_text(room, "room"), *game = meadow_data_text(room, "game");
    const char *phase = phase_name(room), *turn = NULL;
    struct phrase players = {""};
    json_t *names = json_array();
    bool mine = false, open = number(room, "open_seats");
    for (size_t i = 0; i < meadow_data_count(room, "seats"); i++) {
        const char *player = meadow_data_text_at(room, "seats", i);
        phrase_add(&players, ", ", "%s", player);
        json_array_append_new(names, json_string(player));
        mine |= strcasecmp(player, me) == 0;
        if (number(room, "turn") == (long long)i + 1) turn = player;
    }
    const char *status = turn && strcasecmp(turn, me) == 0 ? "your move"
                         : open && !mine                   ? "open seat"
                                                           : phase;
    struct phrase terms =
        phrase_of("%s%s", phrase_clock_of(room).text, number(room, "rated") ? " rated" : "");
    row->cells = phrase_of("%s\t%s\t%s\t%s\t%s", name, game, terms.text, status, players.text);
    if (number(room, "spectators"))
        phrase_add(&row->cells, " ", "(%lld watching)", number(room, "spectators"));
    row->brief = phrase_of("%s\t%s\t%s\t%s", game, terms.text, status,
                           players.text[0] ? players.text : name);
    row->action = phrase_of("%s %s", mine || open ? "join" : "watch", name);
    row->fields = json_pack("{ss ss ss so ss ss? sI sI sI so sb}", "type", "room", "room", name,
                            "game", game, "players", names, "phase", phase, "turn", turn, "ply",
                            number(room, "ply"), "open_seats", number(room, "open_seats"),
                            "spectators", number(room, "spectators"), "clock",
                            listing_clock_json(room), "rated", (int)number(room, "rated"));
}

static void online_row(struct row *row, const meadow_data *player, const char *me) {
    const char *name = meadow_data_text(player, "name");
    row->cells = phrase_of("%s%s", name, strcasecmp(name, me) == 0 ? " (you)" : bot_label(player));
    row->brief = row->cells;
    row->action = phrase_of("profile %s", name);
    row->fields =
        json_pack("{ss ss sb}", "type", "online", "name", name, "bot", (int)number(player, "bot"));
}

static struct phrase standing_cells(const meadow_data *standing) {
    if (!number(standing, "rating"))
        return phrase_of("tally %lld\t%lld", number(standing, "tally"), number(standing, "games"));
    return phrase_of("%lld +/-%lld\t%lld\t%lld\t%lld", number(standing, "rating"),
                     number(standing, "deviation"), number(standing, "games"),
                     number(standing, "wins"), number(standing, "draws"));
}

static void profile_row(struct row *row, const meadow_data *standing, const char *me) {
    (void)me;
    const char *game = meadow_data_text(standing, "game");
    row->cells = phrase_of("%s\t%s", game, standing_cells(standing).text);
    row->action = phrase_of("leaderboard %s", game);
    row->fields = listing_json("standing", standing);
    json_object_del(row->fields, "rank");
}

static void leader_row(struct row *row, const meadow_data *standing, const char *me) {
    (void)me;
    const char *name = meadow_data_text(standing, "name");
    long long rating = number(standing, "rating");
    row->cells = phrase_of("%lld\t%s%s\t%s", number(standing, "rank"), name, bot_label(standing),
                           standing_cells(standing).text);
    row->brief = phrase_of("%lld\t%s%s", rating ? rating : number(standing, "tally"), name,
                           bot_label(standing));
    row->action = phrase_of("profile %s", name);
    row->fields = listing_json("standing", standing);
}

static void game_row(struct row *row, const meadow_data *record, const char *me) {
    (void)me;
    const char *id = meadow_data_text(record, "game_id"), *game = meadow_data_text(record, "game");
    struct phrase players = {""};
    json_t *names = json_array(), *scores = json_array(), *changes = json_array();
    for (size_t i = 0; i < meadow_data_count(record, "players"); i++) {
        const meadow_data *player = meadow_data_part_at(record, "players", i);
        phrase_add(&players, ", ", "%s%s", meadow_data_text(player, "name"), bot_label(player));
        if (number(record, "rated"))
            phrase_add(&players, " ", "%+lld", number(player, "rating_change"));
        json_array_append_new(names, json_string(meadow_data_text(player, "name")));
        json_array_append_new(scores, json_integer(number(player, "score")));
        json_array_append_new(changes, json_integer(number(player, "rating_change")));
    }
    row->cells = phrase_of("%s\t%s\t%s\t%s\t%s", id, phrase_date(number(record, "ended_unix")).text,
                           game, phrase_result(record).text, players.text);
    row->action = phrase_of("replay %s", id);
    row->fields =
        json_pack("{ss ss ss ss so so s{ss? ss} so sb so sI}", "type", "game", "game_id", id,
                  "game", game, "room", meadow_data_text(record, "room"), "players", names,
                  "scores", scores, "result", "winner", phrase_winner(record), "reason",
                  meadow_data_text(meadow_data_part(record, "result"), "reason"), "clock",
                  listing_clock_json(record), "rated", (int)number(record, "rated"),
                  "rating_changes", changes, "ended_unix", number(record, "ended_unix"));
}

static void key_row(struct row *row, const meadow_data *key, const char *me) {
    (void)me;
    const char *fingerprint = meadow_data_text(key, "fingerprint");
    row->cells = phrase_of("%s\t%s\t%s", fingerprint, phrase_date(number(key, "added_unix")).text,
                           number(key, "current") ? "this device" : "");
    /* The trailing space has the user confirm the line: revoking is not for a stray click. */
    row->action = phrase_of("revoke %s ", fingerprint);
    row->fields = listing_json("key", key);
}

static const struct {
    const char *title, *field, *headings, *if_empty;
    void (*make_row)(struct row *row, const meadow_data *item, const char *me);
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
    default:
        return meadow_list_keys(client);
    }
}

static void fill_heading(struct listing *listing, const meadow_data *data) {
    const struct listing_query *query = &listing->query;
    struct phrase title = phrase_of("%s", kinds[query->kind].title);
    listing->headings = kinds[query->kind].headings;
    listing->if_empty = kinds[query->kind].if_empty;
    if (query->subject[0]) phrase_add(&title, " ", "%s", query->subject);
    if (query->kind == LISTING_ONLINE) phrase_add(&title, " ", "(%lld)", number(data, "total"));
    const meadow_game *game = meadow_game_find(query->subject);
    if (query->kind == LISTING_LEADERS && game && !meadow_game_is_contest(game))
        listing->headings = "RANK\tNAME\tTOTAL\tGAMES";
    if (query->kind == LISTING_PROFILE) {
        phrase_add(&title, "", "%s: %s, joined %s", bot_label(data),
                   number(data, "online") ? "online" : "offline",
                   phrase_date(number(data, "joined_unix")).text);
        listing->summary = listing_json("profile", data);
        json_object_del(listing->summary, "standings");
    }
    snprintf(listing->title, sizeof listing->title, "%.99s", title.text);
}

void listing_fill(struct listing *listing, const meadow_data *data, const char *me) {
    listing_clear(listing);
    fill_heading(listing, data);
    snprintf(listing->next, sizeof listing->next, "%s", meadow_data_text(data, "next"));
    const char *field = kinds[listing->query.kind].field;
    while (listing->count < meadow_data_count(data, field) && listing->count < LISTING_MAX_ROWS) {
        struct row made = {0};
        kinds[listing->query.kind].make_row(&made, meadow_data_part_at(data, field, listing->count),
                                            me);
        struct listing_row *row = &listing->rows[listing->count++];
        snprintf(row->cells, sizeof row->cells, "%.199s", made.cells.text);
        snprintf(row->brief, sizeof row->brief, "%.99s", made.brief.text);
        snprintf(row->action, sizeof row->action, "%.99s", made.action.text);
        row->fields = made.fields;
    }
}

bool listing_turn_page(struct listing *listing) {
    if (!listing->next[0]) return false;
    memcpy(listing->query.cursor, listing->next, sizeof listing->next);
    listing->query.page++;
    return true;
}

void listing_clear(struct listing *listing) {
    json_decref(listing->summary);
    for (size_t i = 0; i < listing->count; i++) json_decref(listing->rows[i].fields);
    listing->summary = NULL;
    listing->headings = NULL;
    listing->count = 0;
    listing->title[0] = listing->next[0] = '\0';
}

static void widen(int widths[LISTING_MAX_COLUMNS], const char *cells) {
    for (size_t column = 0; column < LISTING_MAX_COLUMNS && *cells; column++) {
        int length = (int)strcspn(cells, "\t");
        if (length > widths[column]) widths[column] = length;
        cells += length + (cells[length] != '\0');
    }
}

static struct phrase pad(const int widths[LISTING_MAX_COLUMNS], const char *cells) {
    struct phrase line = {""};
    for (size_t column = 0; column < LISTING_MAX_COLUMNS && *cells; column++) {
        int length = (int)strcspn(cells, "\t");
        const char *rest = cells + length + (cells[length] != '\0');
        phrase_add(&line, "  ", "%-*.*s", *rest ? widths[column] : 0, length, cells);
        cells = rest;
    }
    return line;
}

struct phrase listing_align(const struct listing *listing, const char *cells) {
    int widths[LISTING_MAX_COLUMNS] = {0};
    widen(widths, listing->headings);
    for (size_t i = 0; i < listing->count; i++) widen(widths, listing->rows[i].cells);
    return pad(widths, cells);
}

struct phrase listing_align_brief(const struct listing *listing, const char *brief) {
    int widths[LISTING_MAX_COLUMNS] = {0};
    for (size_t i = 0; i < listing->count; i++) widen(widths, listing->rows[i].brief);
    return pad(widths, brief);
}
