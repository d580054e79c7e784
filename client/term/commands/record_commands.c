#include "record_commands.h"

#include "typed_path.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static void fetch(struct session *session, const struct invocation *given, const char *id) {
    const char *secret = cli_value(&given->cli, "secret"), *seat = cli_value(&given->cli, "seat");
    if (session->room && strcmp(id, meadow_room_game_id(session->room)) == 0 && !secret)
        secret = meadow_room_invite(session->room);
    session->fetching.secret = text_of("%s", secret ? secret : "");
    session->fetching.seat = text_of("%s", seat ? seat : "");
    replay_close(&session->fetching.replay);
    session_connect(session, false);
    session_await(session, meadow_get_game(session->client, id, secret));
}

void record_fetch(struct session *session, const struct invocation *given) {
    fetch(session, given, given->argument);
}

void record_print(struct session *session, const meadow_event *reply) {
    char *text = meadow_record_text(meadow_event_data(reply));
    news_page(&session->news,
              json_pack("{ss ss}", "type", "record", "game_id",
                        meadow_data_text(meadow_event_data(reply), "game_id")),
              "Record", text);
    free(text);
}

static void open_by_rules(struct session *session, meadow_data *record) {
    char error[MEADOW_ERROR_SIZE];
    if (replay_open(&session->replay, record, error))
        session_seek(session, 0);
    else
        session_refuse(session, "bad_record", "%s", error);
}

static void ask_for_frames(struct session *session) {
    const struct replay *replay = &session->fetching.replay;
    session_await(session, meadow_get_replay(
                               session->client, meadow_data_text(replay->record, "game_id"),
                               session->fetching.secret.text, replay->frame_count, replay->viewer));
    session->if_busy = ask_for_frames;
}

/* A player sees the game again as they saw it then, unless they ask for another's seat. */
static void open_by_frames(struct session *session, meadow_data *record) {
    struct replay *replay = &session->fetching.replay;
    const char *seat = session->fetching.seat.text;
    *replay = (struct replay){.record = record, .viewer = MEADOW_NOBODY};
    for (int player = 0; player < replay_players(replay); player++)
        if (!strcasecmp(replay_player(replay, player),
                        *seat ? seat : meadow_client_name(session->client)))
            replay->viewer = player;
    if (*seat && replay->viewer == MEADOW_NOBODY)
        session_refuse(session, "no_such_player", "%.40s did not play in that game", seat);
    else
        ask_for_frames(session);
}

static void take_frames(struct session *session, const meadow_data *page) {
    struct replay *replay = &session->fetching.replay;
    if (!replay_add_frames(replay, page)) {
        session_refuse(session, "bad_record",
                       "the game's views are too many, or do not fit its record");
    } else if (!replay->board) {
        ask_for_frames(session);
    } else {
        replay_close(&session->replay);
        session->replay = *replay;
        *replay = (struct replay){0};
        session_seek(session, 0);
    }
}

void record_take_replay(struct session *session, const meadow_event *reply) {
    const meadow_data *data = meadow_event_data(reply);
    if (session->fetching.replay.record)
        take_frames(session, data);
    else if (meadow_data_part(data, "script"))
        open_by_frames(session, meadow_data_copy(data));
    else
        open_by_rules(session, meadow_data_copy(data));
}

static void open_file(struct session *session, const struct invocation *given, const char *path) {
    char error[MEADOW_ERROR_SIZE];
    meadow_data *record = meadow_record_read(path, error);
    if (!record) {
        session_refuse(session, "bad_record", "%s", error);
    } else if (meadow_data_part(record, "script")) {
        news_tell(
            &session->news, TONE_WARNING, json_pack("{ss}", "type", "warning"),
            "Warning: this is a Lua game, so the server's own copy is shown. To check the file, "
            "run meadow-game replay.");
        fetch(session, given, meadow_data_text(record, "game_id"));
        meadow_data_free(record);
    } else {
        open_by_rules(session, record);
    }
}

void record_open_replay(struct session *session, const struct invocation *given) {
    char source[PATH_MAX];
    struct text_problem problem;
    if (visitor_here() && strpbrk(given->argument, "./~$"))
        session_refuse(session, "not_allowed", "files are not available over ssh");
    else if (visitor_here())
        record_fetch(session, given);
    else if (!typed_path_expand(given->argument, source, sizeof source, &problem))
        session_refuse(session, "bad_record", "%.100s: %s", given->argument, problem.cause);
    else if (strpbrk(source, "./") || access(source, F_OK) == 0)
        open_file(session, given, source);
    else
        fetch(session, given, given->argument);
}
