#include "rulebook.h"

#include "session.h"

#include <stdio.h>
#include <string.h>

enum { MAX_GAMES = 1024 };

static const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static long long number_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void write_built_in(struct buffer *text, const meadow_game *game) {
    buffer_print(text, "%s\n%s\n", meadow_game_rules(game), meadow_game_move_help(game));
}

static void write_options(struct buffer *text, const json_t *options) {
    if (json_array_size(options)) buffer_print(text, "Its options, for --option NAME=VALUE:\n");
    for (size_t i = 0; i < json_array_size(options); i++) {
        const json_t *option = json_array_get(options, i);
        const char *help = text_in(option, "help");
        buffer_print(text, "  %-10s %s%s%lld to %lld (default: %s)\n", text_in(option, "name"),
                     help, *help ? ": " : "", number_in(option, "min"), number_in(option, "max"),
                     text_in(option, "default_value"));
    }
}

static void write_scripted(struct buffer *text, const json_t *game) {
    const char *rules = text_in(game, "rules");
    long long least = number_in(game, "min_players"), most = number_in(game, "max_players");
    int length = (int)strlen(rules);
    while (length && rules[length - 1] == '\n') length--;
    buffer_print(text, "%.*s\n\nFor %lld", length, rules, least);
    if (most > least) buffer_print(text, " to %lld", most);
    buffer_print(text, " player%s: play %s%s\n", most == 1 ? "" : "s", text_in(game, "game"),
                 most > least ? " --players N" : "");
    write_options(text, json_object_get(game, "options"));
    if (!json_is_true(json_object_get(json_object_get(game, "script"), "bots_guess")))
        buffer_print(text, "%s\n", DESCRIBE_RANDOM_BOTS);
}

/* `name` is NULL for all the games. */
static void show(struct session *session, const char *name, const char *title,
                 struct buffer *text) {
    json_t *fields =
        json_pack("{ss ss* sO*}", "type", "rules", "game", name, "games", session->rulebook.games);
    news_page(&session->news, fields, text_of("The rules of %s", title).text, (char *)text->data);
    buffer_free(text);
    rulebook_free(&session->rulebook);
}

static void show_all(struct session *session, const char *trouble) {
    struct buffer text = {0};
    for (size_t i = 0; i < meadow_game_count(); i++) {
        buffer_print(&text, "%s%s\n\n", i ? "\n" : "", meadow_game_title(meadow_game_at(i)));
        write_built_in(&text, meadow_game_at(i));
    }
    for (size_t i = 0; i < json_array_size(session->rulebook.games); i++) {
        const json_t *game = json_array_get(session->rulebook.games, i);
        buffer_print(&text, "\n%s\n\n", text_in(game, "title"));
        write_scripted(&text, game);
    }
    if (trouble) buffer_print(&text, "\nThe server may have more games: %s\n", trouble);
    show(session, NULL, "each game", &text);
}

static bool differs_from_the_room(const struct session *session, const json_t *game) {
    const meadow_room *room = session->room;
    if (!room || strcmp(meadow_room_game_name(room), text_in(game, "game")) != 0) return false;
    json_auto_t *script = describe_fields(meadow_room_script(room));
    return strcmp(text_in(script, "rules_hash"),
                  text_in(json_object_get(game, "script"), "rules_hash")) != 0;
}

static void show_scripted(struct session *session, const json_t *game) {
    struct buffer text = {0};
    if (differs_from_the_room(session, game))
        buffer_print(&text,
                     "The rules have changed. Your game keeps those that it began with.\n\n");
    write_scripted(&text, game);
    show(session, text_in(game, "game"), text_in(game, "title"), &text);
}

static void ask(struct session *session) {
    const struct rulebook *book = &session->rulebook;
    session_await(session, meadow_get_rules(session->client, book->game.text, book->cursor, 0));
    session->if_busy = ask;
}

static const char *game_in_view(const struct session *session) {
    if (session->replay.board) return meadow_data_text(session->replay.record, "game");
    return session->room ? meadow_room_game_name(session->room) : "";
}

void rulebook_open(struct session *session, const char *game) {
    bool is_the_rooms =
        !game && !session->replay.board && session->room && !meadow_room_script(session->room);
    if (!game) game = game_in_view(session);
    const meadow_game *known =
        is_the_rooms ? meadow_room_game(session->room) : meadow_game_find(game);
    rulebook_free(&session->rulebook);
    if (known) {
        struct buffer text = {0};
        write_built_in(&text, known);
        show(session, game, meadow_game_title(known), &text);
        return;
    }
    session->rulebook = (struct rulebook){.game = text_of("%s", game), .games = json_array()};
    session_connect(session, false);
    ask(session);
}

void rulebook_take_page(struct session *session, const meadow_event *reply) {
    struct rulebook *book = &session->rulebook;
    const meadow_data *page = meadow_event_data(reply);
    size_t count = meadow_data_count(page, "games");
    for (size_t i = 0; i < count; i++) {
        const meadow_data *game = meadow_data_part_at(page, "games", i);
        if (!meadow_game_find(meadow_data_text(game, "game")))
            json_array_append_new(book->games, describe_fields(game));
    }
    snprintf(book->cursor, sizeof book->cursor, "%s", meadow_data_text(page, "next"));
    if (book->game.text[0] && json_array_size(book->games))
        show_scripted(session, json_array_get(book->games, 0));
    else if (book->game.text[0])
        session_refuse(session, "no_such_game", "the server has no rules for %.40s",
                       book->game.text);
    else if (book->cursor[0] && count && json_array_size(book->games) < MAX_GAMES)
        ask(session);
    else
        show_all(session, NULL);
}

bool rulebook_do_without(struct session *session, const meadow_event *reply) {
    bool is_old = strcmp(meadow_event_code(reply), "unknown_request") == 0;
    bool is_away = meadow_client_status(session->client) == MEADOW_STATUS_STOPPED;
    if (session->rulebook.game.text[0]) {
        if (is_old)
            session_refuse(session, "no_such_game",
                           "this server is too old to have %.40s, or any Lua game",
                           session->rulebook.game.text);
        return is_old;
    }
    if (!is_old && (!is_away || session->was_online)) return false;
    show_all(session, is_away ? meadow_event_text(reply) : NULL);
    if (is_away) session_disconnect(session);
    return true;
}

void rulebook_free(struct rulebook *rulebook) {
    json_decref(rulebook->games);
    *rulebook = (struct rulebook){0};
}
