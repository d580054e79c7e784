#include "editor.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static size_t before(const struct editor *editor, size_t at) {
    while (at > 0 && continues_character(editor->text[--at])) continue;
    return at;
}

static size_t after(const struct editor *editor, size_t at) {
    while (editor->text[at] && continues_character(editor->text[++at])) continue;
    return at;
}

static size_t word_before(const struct editor *editor, size_t at) {
    while (at > 0 && editor->text[at - 1] == ' ') at--;
    while (at > 0 && editor->text[at - 1] != ' ') at--;
    return at;
}

static void cut(struct editor *editor, size_t from, size_t to) {
    memmove(editor->text + from, editor->text + to, strlen(editor->text + to) + 1);
    editor->caret = from;
}

static void insert(struct editor *editor, int32_t character) {
    utf8proc_uint8_t bytes[4];
    size_t size = (size_t)utf8proc_encode_char(character, bytes);
    if (strlen(editor->text) + size >= EDITOR_SIZE) return;
    char *at = editor->text + editor->caret;
    memmove(at + size, at, strlen(at) + 1);
    memcpy(at, bytes, size);
    editor->caret += size;
}

void editor_set(struct editor *editor, const char *text) {
    snprintf(editor->text, sizeof editor->text, "%s", text);
    editor->caret = strlen(editor->text);
}

static bool press_control(struct editor *editor, int32_t letter) {
    size_t caret = editor->caret, length = strlen(editor->text);
    if (letter == 'A') editor->caret = 0;
    if (letter == 'E') editor->caret = length;
    if (letter == 'U') cut(editor, 0, caret);
    if (letter == 'K') cut(editor, caret, length);
    if (letter == 'W') cut(editor, word_before(editor, caret), caret);
    if (letter == 'D') cut(editor, caret, after(editor, caret));
    return letter != 'L';
}

bool editor_press(struct editor *editor, struct press press) {
    bool starts_line = press.kind == PRESS_TEXT && press.character != ' ';
    if (!editor->text[0] && !starts_line) return false;
    switch (press.kind) {
    case PRESS_TEXT:
        insert(editor, press.character);
        return true;
    case PRESS_CONTROL:
        return press_control(editor, press.character);
    case PRESS_LEFT:
        editor->caret = before(editor, editor->caret);
        return true;
    case PRESS_RIGHT:
        editor->caret = after(editor, editor->caret);
        return true;
    case PRESS_HOME:
        return press_control(editor, 'A');
    case PRESS_END:
        return press_control(editor, 'E');
    case PRESS_DELETE:
        return press_control(editor, 'D');
    case PRESS_BACKSPACE:
        cut(editor, before(editor, editor->caret), editor->caret);
        return true;
    case PRESS_ESCAPE:
        editor_set(editor, "");
        return true;
    default:
        return false;
    }
}

int editor_draw(const struct editor *editor, struct area area) {
    size_t start = 0;
    int caret = canvas_width(editor->text, editor->caret);
    while (start < editor->caret && caret >= area.width) {
        size_t next = after(editor, start);
        caret -= canvas_width(editor->text + start, next - start);
        start = next;
    }
    canvas_print(area, 0, 0, MEADOW_COLOUR_PLAIN, "%s", editor->text + start);
    return area.left + caret;
}
