/* The editor's keys and looks on the full screen. */
#include "scenes.h"

#include <utf8proc.h>

static const struct {
    enum press_kind kind;
    char letter; /* For PRESS_CONTROL. */
    enum editor_motion motion;
    enum { MOVES, ERASES } effect;
} keys[] = {
    {PRESS_LEFT, 0, TO_CHARACTER_BEFORE, MOVES},
    {PRESS_RIGHT, 0, TO_CHARACTER_AFTER, MOVES},
    {PRESS_HOME, 0, TO_START, MOVES},
    {PRESS_END, 0, TO_END, MOVES},
    {PRESS_BACKSPACE, 0, TO_CHARACTER_BEFORE, ERASES},
    {PRESS_DELETE, 0, TO_CHARACTER_AFTER, ERASES},
    {PRESS_CONTROL, 'A', TO_START, MOVES},
    {PRESS_CONTROL, 'E', TO_END, MOVES},
    {PRESS_CONTROL, 'U', TO_START, ERASES},
    {PRESS_CONTROL, 'K', TO_END, ERASES},
    {PRESS_CONTROL, 'W', TO_WORD_BEFORE, ERASES},
    {PRESS_CONTROL, 'D', TO_CHARACTER_AFTER, ERASES},
};

bool input_line_press(struct editor *editor, struct press press) {
    bool starts_line = press.kind == PRESS_TEXT && press.character != ' ';
    if (!editor->text[0] && !starts_line) return false;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].kind != press.kind || keys[i].letter != press.character) continue;
        if (keys[i].effect == ERASES)
            editor_erase(editor, keys[i].motion);
        else
            editor->caret = editor_find(editor, editor->caret, keys[i].motion);
        return true;
    }
    utf8proc_uint8_t bytes[4] = {(utf8proc_uint8_t)press.character};
    if (press.kind == PRESS_TEXT)
        editor_insert(editor, bytes,
                      press.is_byte ? 1 : (size_t)utf8proc_encode_char(press.character, bytes));
    if (press.kind == PRESS_ESCAPE) editor_set(editor, "");
    return press.kind == PRESS_TEXT || press.kind == PRESS_ESCAPE;
}

int input_line_draw(const struct editor *editor, struct area area) {
    size_t start = 0;
    int caret = canvas_width(editor->text, editor->caret);
    while (start < editor->caret && caret >= area.width) {
        size_t next = editor_find(editor, start, TO_CHARACTER_AFTER);
        caret -= canvas_width(editor->text + start, next - start);
        start = next;
    }
    canvas_print(area, 0, 0, MEADOW_COLOUR_PLAIN, "%s", editor->text + start);
    return area.left + caret;
}
