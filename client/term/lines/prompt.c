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

static int width_of(const char *text) {
    int width = 0;
    while (*text) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t step = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &point);
        width += step > 0 ? utf8proc_charwidth(point) : 1;
        text += step > 0 ? step : 1;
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
    if (!prompt->editing) editor_set(&prompt->editor, "");
    printf("%s%s", lead, prompt->editor.text);
    fflush(stdout);
    prompt->shown = true;
}

void prompt_hide(struct prompt *prompt) {
    if (!prompt->shown) return;
    int width = (int)strlen(lead) + width_of(prompt->editor.text);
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

static void erase(struct editor *editor, enum editor_motion motion) {
    const char *erased = editor->text + editor_find(editor, editor->caret, motion);
    for (int i = width_of(erased); i > 0; i--) printf("\b \b");
    editor_erase(editor, motion);
}

/* Arrows and the like come as sequences, whose letters are not text. */
static bool skips(struct prompt *prompt, unsigned char byte) {
    bool in_sequence = prompt->escape == PROMPT_IN_SEQUENCE && byte >= ' ';
    bool starts_one = prompt->escape == PROMPT_AFTER_ESCAPE && (byte == '[' || byte == 'O');
    prompt->escape = byte == '\033' ? PROMPT_AFTER_ESCAPE : PROMPT_IN_TEXT;
    if (starts_one || (in_sequence && byte < '@')) prompt->escape = PROMPT_IN_SEQUENCE;
    return byte == '\0' || starts_one || in_sequence;
}

static void edit(struct prompt *prompt, unsigned char byte) {
    const cc_t *keys = prompt->modes.c_cc;
    if (byte == '\t') byte = ' ';
    if (byte == keys[VERASE] || byte == '\b' || byte == '\177')
        erase(&prompt->editor, TO_CHARACTER_BEFORE);
    else if (byte == keys[VWERASE])
        erase(&prompt->editor, TO_WORD_BEFORE);
    else if (byte == keys[VKILL])
        erase(&prompt->editor, TO_START);
    else if (byte >= ' ' && editor_insert(&prompt->editor, &byte, 1))
        putchar(byte);
    fflush(stdout);
}

enum prompt_outcome prompt_read(struct prompt *prompt, char line[SESSION_LINE_SIZE]) {
    unsigned char byte = 0;
    ssize_t size = read(STDIN_FILENO, &byte, 1);
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) return PROMPT_TYPING;
    if (size <= 0) return PROMPT_END;
    if (skips(prompt, byte)) return PROMPT_TYPING;
    if (byte == prompt->modes.c_cc[VEOF] && !prompt->editor.text[0]) return PROMPT_END;
    prompt_show(prompt);
    if (byte != '\n' && byte != '\r') {
        edit(prompt, byte);
        return PROMPT_TYPING;
    }
    memcpy(line, prompt->editor.text, SESSION_LINE_SIZE);
    editor_set(&prompt->editor, "");
    prompt->shown = false;
    putchar('\n');
    fflush(stdout);
    return PROMPT_LINE;
}
