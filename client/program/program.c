#include "program.h"

#include "room.h"
#include "state_line.h"
#include "support.h"
#include "text.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t\r"
#define BOM "\xef\xbb\xbf"

enum {
    MAX_ANSWER_BYTES = 4096, /* With any blank lines before it. */
    MAX_UNSENT_BYTES = 16 << 20,
    MOVE_SIZE = 300,
    QUOTE_SIZE = 81,
    /* However busy the machine is, a turn ends after this many times its limit. */
    MAX_STRETCH = 20,
    RECHECK_MS = 5,
};

struct program {
    struct keeper keeper;
    uint32_t move_ms, start_ms; /* The second becomes 0 with its first answer. */
    enum program_status status;
    struct buffer unsent;
    char unread[MAX_ANSWER_BYTES];
    size_t unread_size;
    int64_t shown; /* Tells the states of one game apart, or -1. */
    bool has_answered;
    struct {
        int64_t began_us, running_us, queued_us;
    } turn;
    char move[MOVE_SIZE];
    const char *cause;
    char detail[MEADOW_ERROR_SIZE];
};

struct program *program_start(const struct program_terms *terms, char error[MEADOW_ERROR_SIZE]) {
    struct keeper keeper;
    if (!keeper_start(&keeper, &terms->orders)) {
        lib_fail(error, "cannot start a process: %s", strerror(errno));
        return NULL;
    }
    struct program *program = allocate(sizeof *program);
    program->keeper = keeper;
    program->move_ms = terms->move_ms;
    program->start_ms = terms->start_ms;
    program->shown = -1;
    return program;
}

static void send_some(struct program *program) {
    struct buffer *unsent = &program->unsent;
    if (!unsent->size) return;
    ssize_t sent = write(program->keeper.input, unsent->data, unsent->size);
    if (sent > 0) buffer_consume(unsent, (size_t)sent);
    if (sent < 0 && errno == EPIPE) unsent->size = 0;
}

void program_stop(struct program *program) {
    if (!program) return;
    send_some(program);
    keeper_stop(&program->keeper);
    buffer_free(&program->unsent);
    free(program);
}

__attribute__((format(printf, 3, 4))) static void fail(struct program *program, const char *cause,
                                                       const char *format, ...) {
    char raw[MEADOW_ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    text_clean(program->detail, sizeof program->detail, raw, strlen(raw));
    program->cause = cause;
    program->status = PROGRAM_FAILED;
    keeper_signal(&program->keeper, SIGKILL);
}

/* ---------------------------------------------------------------- What it is told */

static int64_t limit_ms(const struct program *program) {
    return (int64_t)program->move_ms + program->start_ms;
}

void program_show(struct program *program, const meadow_room *room) {
    enum meadow_phase phase = meadow_room_phase(room);
    int64_t state = (int64_t)meadow_board_ply(meadow_room_board(room)) + phase;
    if (phase == MEADOW_PHASE_WAITING || state == program->shown) return;
    if (program->status == PROGRAM_FAILED) return;
    program->shown = state;
    state_line_print(&program->unsent, room, program->move_ms);
    if (!program->move_ms) send_some(program);
    if (program->unsent.size <= MAX_UNSENT_BYTES) return;
    buffer_free(&program->unsent);
    fail(program, "crashed", "left %d MiB of its input unread", MAX_UNSENT_BYTES >> 20);
}

void program_ask(struct program *program, const meadow_room *room) {
    if (program->status == PROGRAM_FAILED) return;
    char *line = lib_json_line(room_your_turn_json(room));
    buffer_append(&program->unsent, line, strlen(line));
    buffer_append(&program->unsent, "\n", 1);
    free(line);
    program->status = PROGRAM_THINKING;
    send_some(program);
    if (program->move_ms && program->has_answered) keeper_signal(&program->keeper, SIGCONT);
    program->turn.began_us = lib_now_us();
    program->turn.running_us = program->keeper.report->running_us;
    program->turn.queued_us = program->keeper.report->queued_us;
}

/* ---------------------------------------------------------------- What it answers */

static const char *quote_unread(const struct program *program, char quote[QUOTE_SIZE]) {
    return text_clean(quote, QUOTE_SIZE, program->unread, program->unread_size);
}

static bool keep_move(struct program *program, const char *line, const char *end) {
    if ((size_t)(end - line) >= strlen(BOM) && memcmp(line, BOM, strlen(BOM)) == 0)
        line += strlen(BOM);
    while (line < end && *line && strchr(BLANKS, *line)) line++;
    while (line < end && end[-1] && strchr(BLANKS, end[-1])) end--;
    text_clean(program->move, sizeof program->move, line, (size_t)(end - line));
    return line < end;
}

/* Takes the first line that is not blank. */
static bool take_answer(struct program *program) {
    char *line = program->unread, *all_end = line + program->unread_size;
    for (char *end; (end = memchr(line, '\n', (size_t)(all_end - line))); line = end + 1) {
        if (!keep_move(program, line, end)) continue;
        program->unread_size = (size_t)(all_end - end - 1);
        memmove(program->unread, end + 1, program->unread_size);
        return true;
    }
    return false;
}

/* Its time is what has passed, less what it spent waiting for a core. A program whose own threads
 * keep each other waiting is still charged for their work. */
static bool is_out_of_time(const struct program *program) {
    const struct keeper_report *report = program->keeper.report;
    int64_t limit_us = limit_ms(program) * 1000, passed_us = lib_now_us() - program->turn.began_us;
    if (!program->move_ms || passed_us < limit_us) return false;
    return passed_us - (report->queued_us - program->turn.queued_us) >= limit_us ||
           report->running_us - program->turn.running_us >= limit_us ||
           passed_us >= MAX_STRETCH * limit_us;
}

static void time_out(struct program *program) {
    char quote[QUOTE_SIZE];
    double limit_s = (double)limit_ms(program) / 1000;
    int64_t running_us = program->keeper.report->running_us - program->turn.running_us;
    if (program->unread_size)
        fail(program, "timeout", "ended no line in %g s, after \"%s\"", limit_s,
             quote_unread(program, quote));
    else if (running_us > limit_ms(program) * 1000 / 2)
        fail(program, "timeout", "gave no move in %g s, and was still computing", limit_s);
    else
        fail(program, "timeout", "gave no move in %g s%s", limit_s,
             program->has_answered
                 ? ""
                 : ", and was idle; does it start promptly, read one line at a time and flush?");
}

/* Returns false at the end of its output. */
static bool read_some(struct program *program) {
    size_t space = sizeof program->unread - program->unread_size;
    if (!space) return true;
    ssize_t size = read(program->keeper.output, program->unread + program->unread_size, space);
    if (size > 0) program->unread_size += (size_t)size;
    return size != 0;
}

enum program_status program_step(struct program *program) {
    if (program->status != PROGRAM_THINKING) return program->status;
    send_some(program);
    /* Before the read, so that a delay of our own cannot hide an answer that came in time. */
    bool late = is_out_of_time(program), open = read_some(program);
    char quote[QUOTE_SIZE];
    if (take_answer(program)) {
        if (program->move_ms) keeper_signal(&program->keeper, SIGSTOP);
        program->has_answered = true;
        program->start_ms = 0;
        program->status = PROGRAM_IDLE;
        return PROGRAM_ANSWERED;
    }
    if (program->unread_size == sizeof program->unread)
        fail(program, "illegal_move", "printed %d bytes and no move, from \"%s\"", MAX_ANSWER_BYTES,
             quote_unread(program, quote));
    else if (!open)
        fail(program, "crashed", "%s", program->keeper.report->cause);
    else if (late)
        time_out(program);
    return program->status;
}

static int sooner(int one_ms, int other_ms) {
    return one_ms < 0 || (other_ms >= 0 && other_ms < one_ms) ? other_ms : one_ms;
}

void program_wait(const struct program *program, meadow_client *const clients[], size_t count,
                  int timeout_ms) {
    struct pollfd files[PROGRAM_MAX_CLIENTS + 2];
    nfds_t used = 0;
    for (; used < count; used++) {
        files[used] =
            (struct pollfd){meadow_fd(clients[used]), meadow_poll_events(clients[used]), 0};
        timeout_ms = sooner(timeout_ms, meadow_timeout_ms(clients[used]));
    }
    if (program && program->status == PROGRAM_THINKING) {
        files[used++] = (struct pollfd){program->keeper.output, POLLIN, 0};
        if (program->unsent.size)
            files[used++] = (struct pollfd){program->keeper.input, POLLOUT, 0};
        int64_t left_ms = limit_ms(program) - (lib_now_us() - program->turn.began_us) / 1000;
        if (program->move_ms)
            timeout_ms = sooner(timeout_ms, left_ms > 0 ? (int)left_ms : RECHECK_MS);
    }
    poll(files, used, timeout_ms);
    for (size_t i = 0; i < count; i++)
        if (files[i].revents || meadow_timeout_ms(clients[i]) == 0) meadow_process(clients[i]);
}

const char *program_move(const struct program *program) {
    return program->move;
}

bool program_take_refusal(struct program *program, const meadow_event *reply) {
    /* Each game has codes of its own for a move against its rules, so these are the others. */
    static const char *const blameless[] = {"stale",         "game_over",   "not_started",
                                            "not_your_turn", "not_seated",  "rules_failed",
                                            "no_such_room",  "disconnected"};
    if (meadow_event_is_temporary(reply) || program->status == PROGRAM_FAILED) return false;
    for (size_t i = 0; i < COUNT_OF(blameless); i++)
        if (strcmp(meadow_event_code(reply), blameless[i]) == 0) return false;
    char quote[QUOTE_SIZE];
    /* Words in a row are more often a debug print than a move. */
    bool is_chatter =
        strcmp(meadow_event_code(reply), "bad_move") == 0 && strchr(program->move, ' ');
    fail(program, "illegal_move", "answered \"%s\": %s",
         text_clean(quote, sizeof quote, program->move, strlen(program->move)),
         is_chatter ? "that is not a move. Print anything else to stderr."
                    : meadow_event_text(reply));
    return true;
}

const char *program_cause(const struct program *program) {
    return program->cause;
}

const char *program_detail(const struct program *program) {
    return program->detail;
}
