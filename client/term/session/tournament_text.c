#include "tournament_text.h"

#include "ssh_command.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const phases[] = {"waiting", "playing", "over"};
static const char *const entries[] = {NULL, "entered", "left", "removed"};
static const char *const outcomes[] = {NULL, "first_won", "second_won", "drawn", "neither"};
static const char *const scorelines[] = {NULL, "1-0", "0-1", "draw", "0-0"}; /* For people. */
static const char *const acts[] = {"removed", "corrected", "cancelled", "stopped"};

#define WORD_FOR(words, data, field) word_at(words, COUNT_OF(words), number(data, field))

static long long number(const meadow_data *data, const char *field) {
    return meadow_data_number(data, field);
}

static const char *word_at(const char *const *words, size_t count, long long index) {
    return (unsigned long long)index < count ? words[index] : NULL;
}

static const char *text_or_null(const meadow_data *data, const char *field) {
    const char *text = meadow_data_text(data, field);
    return *text ? text : NULL;
}

bool tournament_is_in(const meadow_data *facts, enum meadow_phase phase) {
    return number(facts, "phase") == phase;
}

struct short_text tournament_stage(const meadow_data *facts) {
    if (tournament_is_in(facts, MEADOW_PHASE_PLAYING))
        return text_of("round %lld of %lld", number(facts, "round"), number(facts, "rounds"));
    return text_of(number(facts, "cancelled")                   ? "cancelled"
                   : tournament_is_in(facts, MEADOW_PHASE_OVER) ? "over"
                                                                : "waiting");
}

struct short_text tournament_heading(const meadow_data *facts) {
    long long entrants = number(facts, "entrants");
    return text_of("%s: %s, %s, %s%s, %lld entrant%s, %s", meadow_data_text(facts, "name"),
                   meadow_data_text(facts, "game"), meadow_data_text(facts, "format"),
                   describe_clock_in(facts).text, number(facts, "rated") ? ", rated" : "", entrants,
                   entrants == 1 ? "" : "s", tournament_stage(facts).text);
}

struct short_text tournament_prospect(const meadow_data *facts) {
    long long entry = number(facts, "entry"), playing = number(facts, "playing");
    if (entry == MEADOW_ENTRY_REMOVED) return text_of("The organiser has removed you.");
    if (entry == MEADOW_ENTRY_LEFT && number(facts, "round"))
        return text_of("You left, or missed two games in a row.%s",
                       tournament_is_in(facts, MEADOW_PHASE_OVER) ? ""
                                                                  : " Join it again to play on.");
    if (entry == MEADOW_ENTRY_LEFT) return text_of("You have left it.");
    if (entry != MEADOW_ENTRY_ENTERED || tournament_is_in(facts, MEADOW_PHASE_OVER) ||
        text_or_null(facts, "room"))
        return (struct short_text){""};
    if (tournament_is_in(facts, MEADOW_PHASE_WAITING))
        return text_of("You have entered. It begins when %s starts it.",
                       meadow_data_text(facts, "organiser"));
    return text_of("%sWaiting for %lld game%s to end.",
                   number(facts, "bye") ? "You have no game just now. " : "", playing,
                   playing == 1 ? "" : "s");
}

struct short_text tournament_sentence(const meadow_data *facts) {
    struct short_text prospect = tournament_prospect(facts);
    return text_of("%s.%s%s", tournament_heading(facts).text, prospect.text[0] ? " " : "",
                   prospect.text);
}

struct short_text tournament_invitation(const meadow_client *client, const meadow_data *facts) {
    char *invite = meadow_tournament_invite(client, facts);
    char *link = meadow_tournament_link(client, facts);
    const char *name = meadow_data_text(facts, "name");
    struct short_text ssh = ssh_command(client, "");
    struct short_text text =
        text_of("A player enters with: meadow tournament join '%s'\n%s", invite,
                meadow_client_invites_are_local(client) ? DESCRIBE_LOOPBACK : "");
    if (link)
        text_add(&text, "", "%s in a browser: %s\n",
                 meadow_client_has_web_play(client) ? "Or" : "Or watches", link);
    if (meadow_client_ssh(client))
        text_add(&text, "", "Or with nothing to install: %s tournament join \"%s\"\n", ssh.text,
                 text_or_null(facts, "secret") || *name == '-' ? invite : name);
    free(invite);
    free(link);
    return text;
}

json_t *tournament_json(const meadow_client *client, const meadow_data *facts) {
    json_t *line = json_pack(
        "{ss ss ss ss ss? sI sI sI ss so sb sb}", "type", "tournament", "name",
        meadow_data_text(facts, "name"), "game", meadow_data_text(facts, "game"), "format",
        meadow_data_text(facts, "format"), "phase", WORD_FOR(phases, facts, "phase"), "round",
        number(facts, "round"), "rounds", number(facts, "rounds"), "entrants",
        number(facts, "entrants"), "organiser", meadow_data_text(facts, "organiser"), "clock",
        describe_clock_json(facts), "rated", (int)number(facts, "rated"), "cancelled",
        (int)number(facts, "cancelled"));
    if (!client) return line;
    char *invite = meadow_tournament_invite(client, facts);
    char *link = meadow_tournament_link(client, facts);
    json_object_update_new(
        line,
        json_pack("{sI ss? ss? sb ss ss*}", "playing", number(facts, "playing"), "entry",
                  WORD_FOR(entries, facts, "entry"), "room", text_or_null(facts, "room"), "private",
                  text_or_null(facts, "secret") != NULL, "invite", invite, "link", link));
    free(invite);
    free(link);
    return line;
}

json_t *tournament_act_json(const meadow_data *act) {
    return json_pack("{ss ss? sI ss}", "type", "act", "kind", WORD_FOR(acts, act, "kind"),
                     "done_unix", number(act, "done_unix"), "message",
                     meadow_data_text(act, "message"));
}

struct place tournament_place(const meadow_data *place) {
    return (struct place){.rank = (uint32_t)number(place, "rank"),
                          .name = meadow_data_text(place, "name"),
                          .points = meadow_data_decimal(place, "points"),
                          .games = (uint32_t)number(place, "games"),
                          .wins = (uint32_t)number(place, "wins"),
                          .draws = (uint32_t)number(place, "draws"),
                          .forfeits = (uint32_t)number(place, "forfeits")};
}

struct short_text tournament_place_text(const meadow_data *data) {
    struct place place = tournament_place(data);
    const char *label = number(data, "entry") == MEADOW_ENTRY_LEFT      ? " (left)"
                        : number(data, "entry") == MEADOW_ENTRY_REMOVED ? " (out)"
                        : number(data, "bot")                           ? " (bot)"
                                                                        : "";
    return text_of("%4u  %-27s %6.10g  %5u  %4u  %5u  %8u", place.rank,
                   text_of("%s%s", place.name, label).text, place.points, place.games, place.wins,
                   place.draws, place.forfeits);
}

struct short_text tournament_pairing_text(const struct tournament_report *report,
                                          const meadow_data *pairing) {
    const char *first = report_player(report, pairing, "first");
    const char *second = report_player(report, pairing, "second");
    const char *outcome = WORD_FOR(scorelines, pairing, "outcome");
    if (!second) return text_of("%s has a bye", first);
    if (!outcome) return text_of("%s - %s  playing", first, second);
    return text_of("%s - %s  %s (%s)", first, second, outcome,
                   number(pairing, "corrected") ? "corrected"
                                                : meadow_data_text(pairing, "reason"));
}

enum meadow_outcome tournament_read_outcome(const char *text) {
    for (size_t outcome = 1; outcome < COUNT_OF(scorelines); outcome++)
        if (strcasecmp(text, scorelines[outcome]) == 0) return (enum meadow_outcome)outcome;
    return MEADOW_OUTCOME_OPEN;
}

static void print_places(struct buffer *text, const struct tournament_report *report, size_t most,
                         const char *me) {
    const meadow_data *place = report_item(report, MEADOW_TOURNAMENT_PLACES, 0);
    buffer_print(text, "%s\n", place ? TOURNAMENT_PLACE_HEADINGS : "No one has entered yet.");
    for (size_t i = 0; (place = report_item(report, MEADOW_TOURNAMENT_PLACES, i)); i++)
        if (i < most || strcmp(meadow_data_text(place, "name"), me) == 0)
            buffer_print(text, "%s\n", tournament_place_text(place).text);
}

void tournament_tell_standings(struct news_queue *news, const meadow_client *client,
                               const struct tournament_report *report) {
    struct buffer text = {0};
    json_t *lines = json_pack("[o]", tournament_json(client, report->facts));
    const meadow_data *item = NULL;
    buffer_print(&text, "%s\n", tournament_heading(report->facts).text);
    print_places(&text, report, SIZE_MAX, "");
    for (size_t i = 0; (item = report_item(report, MEADOW_TOURNAMENT_PLACES, i)); i++) {
        struct place place = tournament_place(item);
        json_t *line = place_json(&place);
        json_object_update_new(line, json_pack("{sf sI ss?}", "tiebreak",
                                               meadow_data_decimal(item, "tiebreak"), "byes",
                                               number(item, "byes"), "entry",
                                               WORD_FOR(entries, item, "entry")));
        json_array_append_new(lines, line);
    }
    for (size_t i = 0; (item = report_item(report, MEADOW_TOURNAMENT_ACTS, i)); i++) {
        buffer_print(&text, "%s\n", meadow_data_text(item, "message"));
        json_array_append_new(lines, tournament_act_json(item));
    }
    news_table(news, lines, "Standings", (char *)text.data);
    buffer_free(&text);
}

void tournament_tell_leaders(struct news_queue *news, const meadow_client *client,
                             const struct tournament_report *report, size_t most) {
    struct buffer text = {0};
    buffer_print(&text, "\n");
    print_places(&text, report, most, meadow_client_name(client));
    news_table(news, json_array(), "Standings", (char *)text.data);
    buffer_free(&text);
}

static json_t *pairing_json(const struct tournament_report *report, const meadow_data *pairing) {
    return json_pack(
        "{ss sI sI ss? ss? ss? ss? sb ss? ss?}", "type", "pairing", "number",
        number(pairing, "number"), "round", number(pairing, "round"), "first",
        report_player(report, pairing, "first"), "second", report_player(report, pairing, "second"),
        "outcome", WORD_FOR(outcomes, pairing, "outcome"), "reason",
        text_or_null(pairing, "reason"), "corrected", (int)number(pairing, "corrected"), "game_id",
        text_or_null(pairing, "game_id"), "room", text_or_null(pairing, "room"));
}

void tournament_tell_games(struct news_queue *news, const struct tournament_report *report) {
    struct buffer text = {0};
    json_t *lines = json_array();
    const meadow_data *pairing = report_item(report, MEADOW_TOURNAMENT_PAIRINGS, 0);
    buffer_print(&text, "%s\n",
                 pairing ? "GAME  ROUND  GAME_ID       PLAYERS AND RESULT" : "No games yet.");
    for (size_t i = 0; (pairing = report_item(report, MEADOW_TOURNAMENT_PAIRINGS, i)); i++) {
        buffer_print(&text, "%4lld  %5lld  %-12s  %s\n", number(pairing, "number"),
                     number(pairing, "round"), meadow_data_text(pairing, "game_id"),
                     tournament_pairing_text(report, pairing).text);
        json_array_append_new(lines, pairing_json(report, pairing));
    }
    news_table(news, lines, "Games", (char *)text.data);
    buffer_free(&text);
}
