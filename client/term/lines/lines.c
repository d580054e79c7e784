#include "lines.h"

#include "prompt.h"
#include "signals.h"
#include "text_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct input {
    char bytes[SESSION_LINE_SIZE];
    size_t size;
    bool ended, any_line, after_return;
    bool skipping; /* The rest of a line that was too long. */
};

struct lines {
    struct interpreter *interpreter;
    struct session *session;
    struct input input;
    struct prompt prompt;
    bool json;
    bool output_closed; /* As by `head`, which is no failure. */
};

/* Whole lines at once, so that a reader never sees half of one. A failure ends the session. */
static void write_out(struct lines *lines, const struct buffer *out) {
    prompt_hide(&lines->prompt);
    if (fputs((char *)out->data, stdout) >= 0 && fflush(stdout) == 0) return;
    if (errno != EPIPE) {
        lines->session->status = 1;
        lines->session->failure = text_of("cannot write the output: %s", strerror(errno));
    }
    lines->session->closing = lines->output_closed = true;
}

static void show_news(struct lines *lines) {
    for (const struct news *news; (news = interpreter_next(lines->interpreter));) {
        struct buffer out = {0};
        (lines->json ? json_output : plain_output)(lines->session, news, &out);
        if (out.size && !lines->output_closed) write_out(lines, &out);
        buffer_free(&out);
        const char *code = news_field(news, "code");
        if (lines->json || news->kind != NEWS_ANSWER || !*code) continue;
        prompt_hide(&lines->prompt);
        fprintf(stderr, "Refused (%s): %s\n", code, news_field(news, "message"));
    }
}

static void fill(struct input *input) {
    ssize_t size =
        read(STDIN_FILENO, input->bytes + input->size, SESSION_LINE_SIZE - 1 - input->size);
    if (size > 0)
        input->size += (size_t)size;
    else if (size == 0 || (errno != EINTR && errno != EAGAIN))
        input->ended = true;
}

static void drop(struct input *input, size_t size) {
    input->size -= size;
    memmove(input->bytes, input->bytes + size, input->size);
}

/* Takes a line that ends in LF, CRLF or CR, or the start of one that is too long. */
static bool take_line(struct input *input, char line[SESSION_LINE_SIZE], size_t *length) {
    for (;;) {
        if (input->after_return && input->size && input->bytes[0] == '\n') drop(input, 1);
        if (input->size) input->after_return = false;
        if (!input->any_line && input->size >= 3 &&
            memcmp(input->bytes, TEXT_BYTE_ORDER_MARK, 3) == 0)
            drop(input, 3);
        size_t end = 0;
        while (end < input->size && input->bytes[end] != '\n' && input->bytes[end] != '\r') end++;
        bool whole = end < input->size, skipped = input->skipping;
        if (!whole && end < SESSION_LINE_SIZE - 1 && !(input->ended && end > 0)) return false;
        memcpy(line, input->bytes, end);
        line[end] = '\0';
        *length = end;
        input->any_line = true;
        input->skipping = !whole;
        input->after_return = whole && input->bytes[end] == '\r';
        drop(input, end + whole);
        if (!skipped) return true;
    }
}

/* With --games, rounds that the server plays by itself bring the result without any more input. */
static bool result_is_coming(const struct session *session) {
    const meadow_room *room = session->room;
    return session->results_left && room && meadow_room_phase(room) == MEADOW_PHASE_PLAYING &&
           !meadow_room_script(room) && meadow_board_legal_count(meadow_room_board(room)) == 0;
}

static void play_replay_through(struct lines *lines) {
    struct session *session = lines->session;
    const struct replay *replay = &session->replay;
    while (!session->closing && meadow_board_ply(replay->board) < replay_length(replay)) {
        session_seek(session, (long)meadow_board_ply(replay->board) + 1);
        show_news(lines);
    }
    session->closing = true;
}

/* Returns whether it wants more input. */
static bool feed(struct lines *lines) {
    struct session *session = lines->session;
    char line[SESSION_LINE_SIZE];
    size_t length = 0;
    while (!session->closing && !session_is_busy(session)) {
        if (take_line(&lines->input, line, &length)) {
            lines->prompt.shown = false;
            interpreter_submit(lines->interpreter, line, length);
            show_news(lines);
            continue;
        }
        if (!lines->input.ended) return true;
        if (session->replay.board && !lines->input.any_line) play_replay_through(lines);
        if (session->name_trouble.text[0])
            session_fail(session, session->name_trouble_code, session->name_trouble.text);
        if (!result_is_coming(session)) session->closing = true;
        break;
    }
    return false;
}

static void take_input(struct lines *lines) {
    char line[SESSION_LINE_SIZE];
    if (!lines->prompt.editing) {
        fill(&lines->input);
        return;
    }
    /* What the server sent meanwhile may have made the session busy. The key can wait. */
    if (lines->session->closing || session_is_busy(lines->session)) return;
    enum prompt_outcome outcome = prompt_read(&lines->prompt, line);
    if (outcome == PROMPT_END) lines->input.ended = true;
    if (outcome != PROMPT_LINE) return;
    lines->input.any_line = true;
    interpreter_submit(lines->interpreter, line, strlen(line));
}

/* False for a signal that asks the client to end. */
static bool take_signals(struct prompt *prompt) {
    for (enum signal_kind kind; (kind = signals_next());) {
        if (kind == SIGNAL_END) return false;
        if (kind != SIGNAL_SUSPEND) continue;
        prompt_close(prompt);
        signals_suspend();
    }
    return true;
}

void lines_run(struct interpreter *interpreter, bool json, bool reads_input) {
    struct session *session = &interpreter->session;
    struct lines lines = {.interpreter = interpreter, .session = session, .json = json};
    struct stat output;
    bool has_reader = fstat(STDOUT_FILENO, &output) == 0 &&
                      (S_ISFIFO(output.st_mode) || S_ISSOCK(output.st_mode));
    for (;;) {
        show_news(&lines);
        bool wants_input = reads_input && feed(&lines);
        if (!reads_input && session->replay.board) play_replay_through(&lines);
        if (session_is_done(session) || lines.output_closed) break;
        if (wants_input && session->attended) prompt_show(&lines.prompt);
        struct pollfd streams[] = {{.fd = wants_input ? STDIN_FILENO : -1, .events = POLLIN},
                                   {.fd = has_reader ? STDOUT_FILENO : -1},
                                   {.fd = signals_fd(), .events = POLLIN}};
        interpreter_wait(interpreter, streams, COUNT_OF(streams), -1);
        show_news(&lines);
        if (!take_signals(&lines.prompt) || streams[1].revents & (POLLERR | POLLHUP)) break;
        /* A suspension may have let the shell read what was waiting. */
        if (streams[0].revents && poll(streams, 1, 0) == 1) take_input(&lines);
    }
    prompt_close(&lines.prompt);
    show_news(&lines); /* A failure at the end of input is still to be told. */
}
