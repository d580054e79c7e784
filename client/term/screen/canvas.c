#include "canvas.h"

#include "buffer.h"
#include "signals.h"
#include "text.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <utf8proc.h>
#include <wchar.h>

enum {
    INKS = STYLE_INK_DEEP_BLUE + 1,
    PAPERS = 9,
    PRINTED_PAIR = 1,
    FIRST_PAIR = 2,
    LINE_SIZE = 1024,
    ESCAPE_MS = 40
};

static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};

/* A process has one terminal, and a signal handler has to reach it. */
static struct {
    SCREEN *screen;
    bool unicode, coloured, rich;
    struct press mouse[8]; /* Yet to be read, newest first. */
    size_t mouse_count;
    struct termios modes;
    char reset[256];
    size_t reset_length;
    struct sigaction handlers[COUNT_OF(crashes)];
} terminal;

static void restore_and_crash(int number) {
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
    ssize_t ignored = write(STDOUT_FILENO, terminal.reset, terminal.reset_length);
    (void)ignored;
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &terminal.handlers[i], NULL);
    raise(number);
}

/* endwin is not safe in a signal handler, so what it would send is gathered beforehand. */
static void prepare_for_crashes(void) {
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    char *reset = terminal.reset;
    snprintf(reset, sizeof terminal.reset, "%s", has_mouse() ? "\033[?1006;1000l" : "");
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        const char *sequence = tigetstr(capabilities[i]);
        size_t used = strlen(reset);
        if (sequence) snprintf(reset + used, sizeof terminal.reset - used, "%s", sequence);
    }
    terminal.reset_length = strlen(reset);
    struct sigaction action = {.sa_handler = restore_and_crash};
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &action, &terminal.handlers[i]);
}

static void choose_colours(void) {
    /* The terminal's own palette suits its own background. Ours needs inks that suit it. */
    static const short inks[INKS] = {
        -1, COLOR_RED, COLOR_CYAN, COLOR_GREEN, COLOR_YELLOW, COLOR_MAGENTA, -1, -1, COLOR_BLUE};
    static const short bright_inks[INKS] = {250, 210, 117, 157, 227, 219, 231, 16, 111};
    static const short papers[PAPERS] = {-1, 22, 235, 24, 28, 137, 94, 31, 100};
    const char *no_colour = getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors()) return;
    terminal.coloured = start_color() == OK && use_default_colors() == OK;
    /* With direct colour there are more, and all but the first few numbers are shades of blue. */
    terminal.rich = terminal.coloured && COLORS == 256;
    init_pair(PRINTED_PAIR, terminal.rich ? 16 : COLOR_BLACK, terminal.rich ? 231 : COLOR_WHITE);
    for (int paper = 0; paper < (terminal.rich ? PAPERS : 1); paper++)
        for (int ink = 0; ink < INKS; ink++)
            init_pair((short)(FIRST_PAIR + paper * INKS + ink),
                      (short)(paper ? bright_inks : inks)[ink], papers[paper]);
}

static bool asks_for_utf8(void) {
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        char name[LINE_SIZE];
        if (!value || !*value) continue;
        snprintf(name, sizeof name, "%s", value);
        text_lower_all(name);
        return strstr(name, "utf-8") || strstr(name, "utf8");
    }
    return false;
}

bool canvas_open(void) {
    /* ssh and containers often name a locale that is not installed, but the terminal means it. */
    if (!setlocale(LC_CTYPE, "") && asks_for_utf8() && !setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "en_US.UTF-8");
    terminal.unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    const char *name = getenv("TERM");
    if (!name || strcmp(name, "dumb") == 0) return false;
    if (tcgetattr(STDIN_FILENO, &terminal.modes) != 0) return false;
    terminal.screen = newterm(NULL, stdout, stdin);
    if (!terminal.screen) return false;
    if (!tigetstr("cup")) {
        canvas_close();
        return false;
    }
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_MS);
    mouseinterval(0);
    /* Otherwise ncurses joins two quick clicks into one, wherever they fell. */
    mousemask(ALL_MOUSE_EVENTS &
                  ~(mmask_t)(BUTTON1_CLICKED | BUTTON1_DOUBLE_CLICKED | BUTTON1_TRIPLE_CLICKED),
              NULL);
    choose_colours();
    prepare_for_crashes();
    atexit(canvas_close);
    return true;
}

void canvas_close(void) {
    if (!terminal.screen) return;
    endwin();
    delscreen(terminal.screen);
    terminal.screen = NULL;
}

void canvas_suspend(void) {
    endwin();
    signals_suspend();
    refresh();
}

void canvas_resize(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, TRUE);
}

static enum press_kind function_key(wint_t key) {
    static const struct {
        wint_t key;
        enum press_kind kind;
    } keys[] = {
        {KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},       {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},   {KEY_HOME, PRESS_HOME},       {KEY_END, PRESS_END},
        {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN}, {KEY_ENTER, PRESS_ENTER},
        {KEY_BTAB, PRESS_BACK_TAB}, {KEY_DC, PRESS_DELETE},       {KEY_BACKSPACE, PRESS_BACKSPACE},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].key == key) return keys[i].kind;
    return PRESS_OTHER;
}

/* Quick clicks arrive as one key, and getmouse gives the newest of their events first. */
static void gather_mouse_presses(void) {
    for (MEVENT event; getmouse(&event) == OK;) {
        struct press press = {.kind = PRESS_OTHER, .row = event.y, .column = event.x};
        if (event.bstate & BUTTON1_PRESSED) press.kind = PRESS_CLICK;
        if (event.bstate & BUTTON4_PRESSED) press.kind = PRESS_UP;
#ifdef BUTTON5_PRESSED
        if (event.bstate & BUTTON5_PRESSED) press.kind = PRESS_DOWN;
#endif
        if (press.kind != PRESS_OTHER && terminal.mouse_count < COUNT_OF(terminal.mouse))
            terminal.mouse[terminal.mouse_count++] = press;
    }
}

static struct press character_press(wint_t key) {
    if (key == '\r' || key == '\n') return (struct press){.kind = PRESS_ENTER};
    if (key == '\t') return (struct press){.kind = PRESS_TAB};
    if (key == '\033') return (struct press){.kind = PRESS_ESCAPE};
    if (key == '\b' || key == '\177') return (struct press){.kind = PRESS_BACKSPACE};
    if (key < ' ') return (struct press){.kind = PRESS_CONTROL, .character = (int32_t)key + '@'};
    return (struct press){
        .kind = PRESS_TEXT, .character = (int32_t)key, .is_byte = !terminal.unicode};
}

bool canvas_read(struct press *press) {
    if (terminal.mouse_count) {
        *press = terminal.mouse[--terminal.mouse_count];
        return true;
    }
    wint_t key = 0;
    int status = OK;
    if (terminal.unicode) {
        status = get_wch(&key);
    } else {
        int byte = getch();
        status = byte == ERR ? ERR : byte >= KEY_MIN ? KEY_CODE_YES : OK;
        key = (wint_t)byte;
    }
    if (status == ERR) return false;
    if (status != OK && key == KEY_MOUSE) gather_mouse_presses();
    *press = status == OK ? character_press(key) : (struct press){.kind = function_key(key)};
    return true;
}

void canvas_bell(void) {
    beep();
}

struct area canvas_clear(void) {
    erase();
    return (struct area){.height = LINES, .width = COLS};
}

void canvas_show(int row, int column) {
    curs_set(row >= 0);
    move(row >= 0 ? row : LINES - 1, column);
    refresh();
}

const char *canvas_symbol(const char *unicode, const char *ascii) {
    return terminal.unicode ? unicode : ascii;
}

bool canvas_has_backgrounds(void) {
    return terminal.rich;
}

/* Takes one character as it will be shown, and returns how many bytes it had. */
static size_t next_character(const char *text, size_t length, wchar_t *shown, int *width) {
    utf8proc_int32_t point = 0;
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, &point);
    bool encodable = size > 0 && (terminal.unicode || point < 0x80);
    *shown = encodable && wcwidth((wchar_t)point) >= 0 ? (wchar_t)point : L'?';
    *width = wcwidth(*shown);
    return size > 0 ? (size_t)size : 1;
}

int canvas_width(const char *text, size_t length) {
    int total = 0, width = 0;
    wchar_t shown = 0;
    for (size_t at = 0; at < length; total += width)
        at += next_character(text + at, length - at, &shown, &width);
    return total;
}

static void use_style(unsigned style) {
    unsigned paper = terminal.rich ? (style & STYLE_BACKGROUND) / STYLE_ON_TURF : 0;
    unsigned pair =
        terminal.coloured ? FIRST_PAIR + paper * INKS + (style & STYLE_COLOUR) % INKS : 0;
    if (style == STYLE_PRINTED && terminal.coloured) pair = PRINTED_PAIR;
    if (style == STYLE_PRINTED && !terminal.coloured) style = STYLE_REVERSE;
    attr_t attributes = (style & STYLE_BOLD ? A_BOLD : 0) | (style & STYLE_DIM ? A_DIM : 0) |
                        (style & STYLE_REVERSE ? A_REVERSE : 0) |
                        (style & STYLE_UNDERLINE ? A_UNDERLINE : 0);
    wattr_set(stdscr, attributes, (short)pair, NULL);
}

int canvas_print(struct area area, int row, int column, unsigned style, const char *format, ...) {
    char raw[LINE_SIZE], text[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    size_t length = strlen(text_clean(text, sizeof text, raw, strlen(raw)));
    if (row < 0 || row >= area.height || column < 0) return column + canvas_width(text, length);

    wchar_t line[LINE_SIZE];
    int count = 0, end = column, width = 0;
    for (size_t at = 0; at < length; end += width) {
        at += next_character(text + at, length - at, &line[count], &width);
        if (end + width > area.width) break;
        /* A combining mark with nothing before it would join a neighbour's cell. */
        if (width > 0 || count > 0) count++;
    }
    use_style(style);
    if (count > 0) mvaddnwstr(area.top + row, area.left + column, line, count);
    return end;
}

size_t canvas_wrap(const char *text, int width, const char **rest) {
    size_t length = strcspn(text, "\n"), at = 0, last_space = 0;
    for (int used = 0; at < length;) {
        wchar_t shown = 0;
        int step = 0;
        size_t size = next_character(text + at, length - at, &shown, &step);
        if (shown == L' ') last_space = at;
        used += step;
        if (used > width && at > 0) {
            if (last_space) at = last_space;
            break;
        }
        at += size;
    }
    *rest = text + at + (text[at] == ' ' || text[at] == '\n');
    return at;
}

int canvas_paragraph(struct area area, int row, unsigned style, const char *text) {
    for (const char *rest = text; *text; text = rest) {
        int length = (int)canvas_wrap(text, area.width, &rest);
        canvas_print(area, row++, 0, style, "%.*s", length, text);
    }
    return row;
}

void canvas_fill(struct area area, int row, unsigned style, const char *symbol) {
    for (int column = 0; column < area.width; column++)
        canvas_print(area, row, column, style, "%s", symbol);
}

void canvas_heading(struct area area, int row, const char *title) {
    canvas_fill(area, row, STYLE_DIM, canvas_symbol("─", "-"));
    if (*title) canvas_print(area, row, 0, STYLE_BOLD, "%s ", title);
}
