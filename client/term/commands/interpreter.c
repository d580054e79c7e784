#include "interpreter.h"

#include "invite.h"
#include "invocation.h"
#include "support.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool is_web_page(const char *room) {
    return room && invite_is_web_address(room) && !meadow_is_invite(room);
}

/* Every command comes through here, however it was given. */
static void run_command(struct interpreter *interpreter, const struct invocation *given) {
    struct session *session = &interpreter->session;
    enum need needs = given->command->needs;
    interpreter->running = given->command;
    if (!visitor_may_use(given->command->over_ssh)) {
        session_refuse(session, "not_allowed", "%s is not available over ssh",
                       given->command->name);
    } else if (needs == NEEDS_ACCOUNT && session_is_keyless_visitor()) {
        session_refuse(session, "no_ssh_key", VISITOR_WITHOUT_KEY);
    } else if (is_web_page(given->room) && strstr(given->room, "/tournaments/")) {
        session_refuse(
            session, "bad_invite",
            "that is a tournament's link; put tournament join or tournament show before it");
    } else if (is_web_page(given->room)) {
        session_refuse(session, "bad_invite",
                       "that address is for a browser or curl; give the room's name, its invite, "
                       "which starts with meadow://, or its link with all that follows the #");
    } else if (other_server_is_needed(session, given)) {
        other_server_start(&interpreter->other, session, given);
    } else if (needs == NEEDS_ROOM && !session->room) {
        session_refuse(session, "not_seated", "you are in no room; play, join or watch first");
    } else if (needs == NEEDS_REPLAY && !session->replay.board) {
        session_refuse(session, "no_replay", "no replay is open; type replay GAME_ID first");
    } else {
        if (needs == NEEDS_SERVER || needs == NEEDS_ACCOUNT)
            session_connect(session, needs == NEEDS_ACCOUNT);
        given->command->run(session, given);
    }
}

static void warn(void *news, const char *warning) {
    news_tell(news, TONE_WARNING, json_pack("{ss}", "type", "warning"), "Warning: %s", warning);
}

/* Without the blanks around it. A command copied from a page may have no-break spaces. */
static void copy_trimmed(char text[SESSION_LINE_SIZE], const char *line) {
    size_t length = 0, end = 0;
    for (; *line && length < SESSION_LINE_SIZE - 1; line++) {
        bool no_break = strncmp(line, "\xc2\xa0", 2) == 0;
        bool blank = no_break || *line == ' ' || *line == '\t';
        if (length || !blank) text[length++] = (char)(blank ? ' ' : *line);
        if (!blank) end = length;
        line += no_break;
    }
    text[end] = '\0';
}

/* The command that `text` starts with, or NULL. Moves `text` past what may stand before one: the
 * slash of other programs' chat, or the "meadow" of a pasted command line. */
static const struct command *find_command(char **text) {
    static const char program[] = "meadow ";
    char *name = *text + (**text == '/');
    if (strncasecmp(name, program, strlen(program)) == 0) name += strlen(program);
    const struct command *command = commands_find(typed_commands, name, strcspn(name, " "));
    if (!command) command = commands_find(main_commands, name, strcspn(name, " "));
    if (command) *text = name;
    return command;
}

/* The word wins, so that a line means the same in every game. */
static void warn_if_a_move(struct session *session, const char *text) {
    const meadow_board *board = session->room ? meadow_room_board(session->room) : NULL;
    for (size_t i = 0; board && i < meadow_board_legal_count(board); i++) {
        const char *move = meadow_board_legal(board, i);
        if (text_matches(move, text, strlen(text)))
            warn(&session->news, text_of("to make that move, type move %s", move).text);
    }
}

static void run_line(struct interpreter *interpreter) {
    struct session *session = &interpreter->session;
    session->stage = LINE_RUNNING;
    interpreter->running = NULL;
    char line[SESSION_LINE_SIZE], *text = line;
    copy_trimmed(line, session->line);
    if (!text[0] && session->replay.board) snprintf(line, sizeof line, "next");
    if (!text[0]) return;

    struct invocation given = {.command = find_command(&text)};
    if (!given.command) {
        moves_play(session, text);
        return;
    }
    if (text == line && !(given.command->takes & TAKES_TEXT)) warn_if_a_move(session, text);
    struct cli_report report = {.warn = warn, .context = &session->news};
    invocation_read_line(&given, text, &report);
    if (report.code)
        session_answer(session, report.code, report.text);
    else
        run_command(interpreter, &given);
    meadow_setup_free(given.setup);
}

void interpreter_submit(struct interpreter *interpreter, const char *line, size_t length) {
    struct session *session = &interpreter->session;
    snprintf(session->line, sizeof session->line, "%s", line);
    session->line_is_startup = false;
    if (length >= SESSION_LINE_SIZE - 1)
        session_refuse(session, "bad_move", "that line is too long");
    else if (strlen(line) < length)
        session_refuse(session, "bad_move", "that line holds a NUL; input must be UTF-8 text");
    else
        run_line(interpreter);
}

static void run_startup(struct interpreter *interpreter) {
    interpreter->session.startup = STARTUP_UNDER_WAY;
    interpreter->session.stage = LINE_RUNNING;
    interpreter->session.line_is_startup = true;
    run_command(interpreter, interpreter->startup);
}

static void take_success(struct interpreter *interpreter, const meadow_event *reply) {
    const struct command *command = interpreter->running;
    interpreter->session.stage = LINE_RUNNING;
    if (command && command->then) command->then(&interpreter->session, reply);
}

static bool take_refusal(struct interpreter *interpreter, const meadow_event *event) {
    struct session *session = &interpreter->session;
    const struct command *command = interpreter->running;
    bool refused = session->stage == LINE_AWAITS_REPLY && meadow_event_code(event) &&
                   meadow_event_request(event) == session->request;
    uint32_t request = session->request;
    if (!refused || !command || !command->otherwise || !command->otherwise(session, event))
        return false;
    if (session->stage == LINE_AWAITS_REPLY && session->request == request)
        session->stage = LINE_RUNNING;
    return true;
}

/* A held move is tried only once all that has come is taken, so that it follows its your_turn. */
static bool take_event(struct interpreter *interpreter) {
    struct session *session = &interpreter->session;
    const meadow_event *event = session->client ? meadow_next(session->client) : NULL;
    bool retries = !event && interpreter->heard && session->stage == LINE_AWAITS_TURN;
    interpreter->heard = event;
    if (event && !take_refusal(interpreter, event) && session_take_event(session, event))
        take_success(interpreter, event);
    if (retries) run_line(interpreter);
    return event || retries;
}

/* Does one thing. False if there is nothing to do. */
static bool step(struct interpreter *interpreter) {
    struct session *session = &interpreter->session;
    if (session->stage != LINE_AWAITS_OTHER_SERVER) other_server_close(&interpreter->other);
    if (session_is_done(session)) return false;
    const meadow_event *reply = other_server_next(&interpreter->other);
    if (reply) {
        if (other_server_admits(&interpreter->other, session, reply))
            take_success(interpreter, reply);
    } else if (session->stage == LINE_RUNNING) {
        session_answer(session, NULL, "");
    } else if (session->startup == STARTUP_DUE) {
        run_startup(interpreter);
    } else {
        return take_event(interpreter) || session_run_timer(session);
    }
    return true;
}

const struct news *interpreter_next(struct interpreter *interpreter) {
    for (;;) {
        const struct news *news = news_take(&interpreter->session.news);
        if (news || !step(interpreter)) return news;
    }
}

static int sooner(int timeout_ms, int64_t other_ms) {
    return other_ms >= 0 && (timeout_ms < 0 || other_ms < timeout_ms) ? (int)other_ms : timeout_ms;
}

void interpreter_wait(struct interpreter *interpreter, struct pollfd *others, size_t count,
                      int timeout_ms) {
    enum { CLIENTS = 2 };
    meadow_client *clients[CLIENTS] = {interpreter->session.client, interpreter->other.client};
    struct pollfd all[CLIENTS + INTERPRETER_MAX_POLLED] = {{.fd = -1}, {.fd = -1}};
    for (size_t i = 0; i < CLIENTS; i++) {
        if (!clients[i]) continue;
        all[i].fd = meadow_fd(clients[i]);
        all[i].events = meadow_poll_events(clients[i]);
        timeout_ms = sooner(timeout_ms, meadow_timeout_ms(clients[i]));
    }
    int64_t timer_ms = session_next_timer_ms(&interpreter->session), now_ms = lib_now_ms();
    if (timer_ms != INT64_MAX)
        timeout_ms = sooner(timeout_ms, timer_ms > now_ms ? timer_ms - now_ms : 0);
    memcpy(all + CLIENTS, others, count * sizeof *others);
    poll(all, (nfds_t)count + CLIENTS, timeout_ms);
    memcpy(others, all + CLIENTS, count * sizeof *others);
    for (size_t i = 0; i < CLIENTS; i++)
        if (clients[i]) meadow_process(clients[i]);
}
