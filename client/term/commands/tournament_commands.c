/* The actions of `tournament`. */
#include "list_commands.h"
#include "tournament_text.h"
#include "typed_path.h"

#include <stdlib.h>
#include <string.h>

/* As the library takes it, with any --secret. */
static struct short_text subject_of(const struct invocation *given) {
    const char *secret = cli_value(&given->cli, "secret");
    if (!secret) return text_of("%s", given->argument);
    return strchr(secret, '/') ? text_of("%s", secret)
                               : text_of("%s#secret=%s", given->argument, secret);
}

static void ask(struct session *session, const struct invocation *given) {
    session_await(session, given->command->request(session->client, subject_of(given).text));
}

static void ask_for_page(struct session *session) {
    session_await(session, report_ask(&session->report, session->client));
    session->if_busy = ask_for_page;
}

static void gather(struct session *session, const char *subject, enum report_scope scope) {
    report_begin(&session->report, subject, scope);
    ask_for_page(session);
}

/* Asks for the next page if there is one. */
static bool is_gathered(struct session *session, const meadow_event *reply) {
    if (report_take(&session->report, meadow_event_data(reply))) return true;
    ask_for_page(session);
    return false;
}

/* Following another would cost the user their next game. */
static bool is_free_to_follow(const struct session *session, const char *name) {
    return !following_plays_on(&session->following) || following_is(&session->following, name);
}

static void tell(struct session *session, const meadow_event *reply) {
    const meadow_data *facts = meadow_event_data(reply);
    if (following_is(&session->following, meadow_data_text(facts, "name")))
        following_take_facts(session, facts);
    else
        news_add(&session->news,
                 (struct news){NEWS_NOTE, TONE_NEWS, tournament_json(session->client, facts),
                               .text = tournament_sentence(facts)});
}

static void create(struct session *session, const struct invocation *given) {
    session_await(session, meadow_create_tournament(session->client, given->argument,
                                                    cli_value(&given->cli, "format"), given->rounds,
                                                    given->setup));
}

static void after_creating(struct session *session, const meadow_event *reply) {
    const meadow_data *facts = meadow_event_data(reply);
    const char *name = meadow_data_text(facts, "name");
    if (session->ends_with_startup || !is_free_to_follow(session, name)) {
        tell(session, reply);
        if (!session->ends_with_startup) meadow_unfollow_tournament(session->client, name);
    } else {
        following_begin(session, facts, false);
    }
    if (session->full_screen) return;
    struct short_text text = tournament_invitation(session->client, facts);
    if (meadow_client_has_web_play(session->client))
        text_add(&text, "", "For a QR code: meadow tournament invite %s\n", name);
    text_add(&text, "", "Once all have entered: meadow tournament start %s\n", name);
    news_table(&session->news, json_array(), "Invite", text.text);
}

static void join(struct session *session, const struct invocation *given) {
    if (is_free_to_follow(session, given->argument))
        ask(session, given);
    else
        session_refuse(session, "not_allowed",
                       "you are playing in %s; leave it first, or open another client",
                       meadow_data_text(session->following.facts, "name"));
}

static void after_joining(struct session *session, const meadow_event *reply) {
    following_begin(session, meadow_event_data(reply), true);
}

/* The full screen keeps the standings up to date. */
static void show(struct session *session, const struct invocation *given) {
    if (session->full_screen && is_free_to_follow(session, given->argument))
        session_await(session, meadow_follow_tournament(session->client, subject_of(given).text));
    else
        gather(session, subject_of(given).text, REPORT_STANDINGS);
}

static bool is_page(const meadow_event *reply) {
    return meadow_data_part(meadow_event_data(reply), "tournament");
}

static void take_standings(struct session *session, const meadow_event *reply) {
    if (!is_page(reply))
        following_begin(session, meadow_event_data(reply), false);
    else if (is_gathered(session, reply))
        tournament_tell_standings(&session->news, session->client, &session->report);
}

/* One who follows it hears of the act anyway. */
static void after_act(struct session *session, const meadow_event *reply) {
    const char *name = meadow_data_text(meadow_event_data(reply), "name");
    if (is_page(reply))
        take_standings(session, reply);
    else if (!following_is(&session->following, name))
        gather(session, name, REPORT_STANDINGS);
}

static void list_games(struct session *session, const struct invocation *given) {
    gather(session, subject_of(given).text, REPORT_ALL_GAMES);
}

static void take_games(struct session *session, const meadow_event *reply) {
    if (is_gathered(session, reply)) tournament_tell_games(&session->news, &session->report);
}

static void invite(struct session *session, const struct invocation *given) {
    gather(session, subject_of(given).text, REPORT_ACTS);
}

static void show_invitation(struct session *session, const meadow_event *reply) {
    const meadow_data *facts = meadow_data_part(meadow_event_data(reply), "tournament");
    char *text = meadow_tournament_invite(session->client, facts);
    char *link = meadow_tournament_link(session->client, facts);
    news_page(&session->news,
              json_pack("{ss ss* ss}", "type", "invite", "link", link, "invite", text), "Invite",
              tournament_invitation(session->client, facts).text);
    free(text);
    free(link);
}

static void remove_entrant(struct session *session, const struct invocation *given) {
    session_await(session, meadow_remove_entrant(session->client, subject_of(given).text,
                                                 given->cli.words[2]));
}

static void correct(struct session *session, const struct invocation *given) {
    enum meadow_outcome outcome = tournament_read_outcome(given->cli.words[3]);
    uint32_t number = 0;
    if (!text_parse_number(given->cli.words[2], UINT32_MAX, &number))
        session_refuse(session, "bad_option", "NUMBER is a game's, as tournament games lists them");
    else if (outcome == MEADOW_OUTCOME_OPEN)
        session_refuse(session, "bad_option", "RESULT is 1-0, 0-1, draw or 0-0");
    else
        session_await(session, meadow_correct_result(session->client, subject_of(given).text,
                                                     number, outcome));
}

static void export_begin(struct session *session, const struct invocation *given) {
    struct text_problem problem;
    const char *folder = given->cli.words[2];
    session->exporting = (struct exporting){0};
    if (typed_path_expand(folder, session->exporting.folder, PATH_MAX, &problem))
        list_games(session, given);
    else
        session_refuse(session, "bad_option", "%.100s: %s", folder, problem.cause);
}

static const meadow_data *pairing_to_export(const struct session *session) {
    return report_item(&session->report, MEADOW_TOURNAMENT_PAIRINGS, session->exporting.pairing);
}

static void export_next(struct session *session) {
    struct exporting *exporting = &session->exporting;
    for (const meadow_data *pairing; (pairing = pairing_to_export(session)); exporting->pairing++) {
        const char *game_id = meadow_data_text(pairing, "game_id");
        if (!*game_id || meadow_data_number(pairing, "outcome") == MEADOW_OUTCOME_OPEN) continue;
        session_await(session, meadow_get_game(session->client, game_id,
                                               meadow_data_text(session->report.facts, "secret")));
        session->if_busy = export_next;
        return;
    }
    news_tell(&session->news, TONE_NEWS,
              json_pack("{ss sI}", "type", "exported", "games", (json_int_t)exporting->written),
              "Wrote the standings and %zu game%s to %s.", exporting->written,
              exporting->written == 1 ? "" : "s", exporting->folder);
}

static bool export_standings(const struct session *session, char error[MEADOW_ERROR_SIZE]) {
    size_t count = report_count(&session->report, MEADOW_TOURNAMENT_PLACES);
    struct place *places = allocate((count + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[i] = tournament_place(report_item(&session->report, MEADOW_TOURNAMENT_PLACES, i));
    bool written = standings_write(session->exporting.folder, places, count, error);
    free(places);
    return written;
}

static bool export_record(struct exporting *exporting, const meadow_data *record,
                          char error[MEADOW_ERROR_SIZE]) {
    char *text = meadow_record_text(record);
    bool written = standings_write_game(exporting->folder, meadow_data_text(record, "game_id"),
                                        text ? text : "", error);
    free(text);
    exporting->pairing++;
    exporting->written++;
    return written;
}

static void export_go_on(struct session *session, const meadow_event *reply) {
    char error[MEADOW_ERROR_SIZE];
    if (is_page(reply) && !is_gathered(session, reply)) return;
    if (is_page(reply) ? export_standings(session, error)
                       : export_record(&session->exporting, meadow_event_data(reply), error))
        export_next(session);
    else
        session_refuse(session, "cannot_write", "%s", error);
}

/* The organiser may have decided a game that was lost with a server's disk. */
static bool export_skip_missing(struct session *session, const meadow_event *reply) {
    if (strcmp(meadow_event_code(reply), "no_such_record") != 0) return false;
    news_tell(&session->news, TONE_WARNING, json_pack("{ss}", "type", "warning"),
              "Warning: the server has no record of game %s.",
              meadow_data_text(pairing_to_export(session), "game_id"));
    session->exporting.pairing++;
    export_next(session);
    return true;
}

/* clang-format off */
const struct command tournament_commands[] = {
    {"tournament list", "", "list the public tournaments", list_now, NEEDS_SERVER, TAKES_PAGE,
     session_take_page, .listing = LISTING_TOURNAMENTS, .over_ssh = true},
    {"tournament create", "NAME GAME", "organise one, with --format", create, NEEDS_ACCOUNT,
     TAKES_SETUP | TAKES_FORMAT, after_creating, .over_ssh = true},
    {"tournament invite", "NAME", "show how a player enters", invite, NEEDS_SERVER,
     TAKES_TOURNAMENT, show_invitation, .over_ssh = true},
    {"tournament join", "NAME", "enter, and play each game as it starts", join, NEEDS_ACCOUNT,
     TAKES_TOURNAMENT, after_joining, .stays = true, .request = meadow_enter_tournament,
     .over_ssh = true},
    {"tournament leave", "NAME", "drop out, forfeiting a game in play", ask, NEEDS_ACCOUNT,
     TAKES_TOURNAMENT, tell, .request = meadow_leave_tournament, .over_ssh = true},
    {"tournament show", "NAME", "show the standings", show, NEEDS_SERVER, TAKES_TOURNAMENT,
     take_standings, .over_ssh = true},
    {"tournament games", "NAME", "list its games, by number", list_games, NEEDS_SERVER,
     TAKES_TOURNAMENT, take_games, .over_ssh = true},
    {"tournament export", "NAME DIR", "write the standings and every record", export_begin,
     NEEDS_SERVER, TAKES_TOURNAMENT, export_go_on, export_skip_missing, .over_ssh = false},
    {"tournament start", "NAME", "as the organiser, begin it", ask, NEEDS_ACCOUNT, TAKES_TOURNAMENT,
     tell, .request = meadow_start_tournament, .over_ssh = true},
    {"tournament remove", "NAME PLAYER", "put an entrant out for good", remove_entrant,
     NEEDS_ACCOUNT, TAKES_TOURNAMENT, after_act, .over_ssh = true},
    {"tournament correct", "NAME NUMBER RESULT", "set a game to 1-0, 0-1, draw or 0-0", correct,
     NEEDS_ACCOUNT, TAKES_TOURNAMENT, after_act, .over_ssh = true},
    {"tournament cancel", "NAME", "end it early", ask, NEEDS_ACCOUNT, TAKES_TOURNAMENT, after_act,
     .request = meadow_cancel_tournament, .over_ssh = true},
    {0},
};
/* clang-format on */
