#include "prompt.h"

#include "signals.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8proc.h>

static const char lead[] = "> ";

static int width_of(const char *text, size_t size) {
    int width = 0;
    for (size_t at = 0; at < size;) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t step = utf8proc_iterate((const utf8proc_uint8_t *)text + at,
                                                 (utf8proc_ssize_t)(size - at), &point);
        width += step > 0 ? utf8proc_charwidth(point) : 1;
        at += step > 0 ? (size_t)step : 1;
    }
    return width;
}

static void start_editing(struct prompt *prompt) {
    const tcflag_t cooked = ICANON | ECHO;
    /* Changing modes would lose an end of input that was typed ahead. */
    if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) != 0) return;
    /* With no echo, as in an editor's shell, something else holds the line already. */
    if (tcgetattr(STDIN_FILENO, &prompt->modes) != 0 || (prompt->modes.c_lflag & cooked) != cooked)
        return;
    if (!signals_open()) return;
    struct termios modes = prompt->modes;
    modes.c_lflag &= ~cooked;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    prompt->editing = tcsetattr(STDIN_FILENO, TCSANOW, &modes) == 0;
    if (!prompt->editing) signals_close();
}

void prompt_show(struct prompt *prompt) {
    if (prompt->shown) return;
    if (!prompt->editing) start_editing(prompt);
    if (!prompt->editing) prompt->size = 0;
    printf("%s%.*s", lead, (int)prompt->size, prompt->text);
    fflush(stdout);
    prompt->shown = true;
}

void prompt_hide(struct prompt *prompt) {
    if (!prompt->shown) return;
    int width = (int)strlen(lead) + width_of(prompt->text, prompt->size);
    struct winsize window;
    /* Without escape codes, a line that has wrapped cannot be rubbed out. */
    if (prompt->editing && ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && width < window.ws_col)
        printf("\r%*s\r", width, "");
    else
        putchar('\n');
    fflush(stdout);
    prompt->shown = false;
}

void prompt_close(struct prompt *prompt) {
    prompt_hide(prompt);
    if (!prompt->editing) return;
    tcsetattr(STDIN_FILENO, TCSANOW, &prompt->modes);
    signals_close();
    prompt->editing = false;
}

static void cut_to(struct prompt *prompt, size_t size) {
    for (int i = width_of(prompt->text + size, prompt->size - size); i > 0; i--) printf("\b \b");
    prompt->size = size;
}

static size_t last_character(const struct prompt *prompt) {
    size_t at = prompt->size;
    while (at > 0 && ((unsigned char)prompt->text[--at] & 0xc0) == 0x80) continue;
    return at;
}

static size_t last_word(const struct prompt *prompt) {
    size_t at = prompt->size;
    while (at > 0 && prompt->text[at - 1] == ' ') at--;
    while (at > 0 && prompt->text[at - 1] != ' ') at--;
    return at;
}

/* Arrows and the like come as sequences, whose letters are not text. */
static bool skips(struct prompt *prompt, unsigned char byte) {
    bool in_sequence = prompt->place == PROMPT_IN_SEQUENCE && byte >= ' ';
    bool starts_one = prompt->place == PROMPT_AFTER_ESCAPE && (byte == '[' || byte == 'O');
    prompt->place = byte == '\033' ? PROMPT_AFTER_ESCAPE : PROMPT_IN_TEXT;
    if (starts_one || (in_sequence && byte < '@')) prompt->place = PROMPT_IN_SEQUENCE;
    return byte == '\0' || starts_one || in_sequence;
}

static void edit(struct prompt *prompt, unsigned char byte) {
    const cc_t *keys = prompt->modes.c_cc;
    if (byte == '\t') byte = ' ';
    if (byte == keys[VERASE] || byte == '\b' || byte == '\177') {
        cut_to(prompt, last_character(prompt));
    } else if (byte == keys[VWERASE]) {
        cut_to(prompt, last_word(prompt));
    } else if (byte == keys[VKILL]) {
        cut_to(prompt, 0);
    } else if (byte >= ' ' && prompt->size < sizeof prompt->text) {
        prompt->text[prompt->size++] = (char)byte;
        putchar(byte);
    }
    fflush(stdout);
}

enum prompt_outcome prompt_read(struct prompt *prompt, char line[CALL_LINE_SIZE]) {
    unsigned char byte = 0;
    ssize_t size = read(STDIN_FILENO, &byte, 1);
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) return PROMPT_TYPING;
    if (size <= 0) return PROMPT_END;
    if (skips(prompt, byte)) return PROMPT_TYPING;
    if (byte == prompt->modes.c_cc[VEOF] && prompt->size == 0) return PROMPT_END;
    prompt_show(prompt);
    if (byte != '\n' && byte != '\r') {
        edit(prompt, byte);
        return PROMPT_TYPING;
    }
    snprintf(line, CALL_LINE_SIZE, "%.*s", (int)prompt->size, prompt->text);
    prompt->size = 0;
    prompt->shown = false;
    putchar('\n');
    fflush(stdout);
    return PROMPT_LINE;
}
