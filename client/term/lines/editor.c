#include "editor.h"

#include <stdio.h>
#include <string.h>

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

void editor_set(struct editor *editor, const char *text) {
    snprintf(editor->text, sizeof editor->text, "%s", text);
    editor->caret = strlen(editor->text);
}

bool editor_insert(struct editor *editor, const void *bytes, size_t size) {
    if (strlen(editor->text) + size >= sizeof editor->text) return false;
    char *at = editor->text + editor->caret;
    memmove(at + size, at, strlen(at) + 1);
    memcpy(at, bytes, size);
    editor->caret += size;
    return true;
}

size_t editor_find(const struct editor *editor, size_t at, enum editor_motion motion) {
    const char *text = editor->text;
    switch (motion) {
    case TO_WORD_BEFORE:
        while (at > 0 && text[at - 1] == ' ') at--;
        while (at > 0 && text[at - 1] != ' ') at--;
        return at;
    case TO_CHARACTER_BEFORE:
        while (at > 0 && continues_character(text[--at])) continue;
        return at;
    case TO_CHARACTER_AFTER:
        while (text[at] && continues_character(text[++at])) continue;
        return at;
    default:
        return motion == TO_END ? strlen(text) : 0;
    }
}

void editor_erase(struct editor *editor, enum editor_motion motion) {
    size_t from = editor->caret, to = editor_find(editor, from, motion);
    const char *rest = editor->text + (from > to ? from : to);
    editor->caret = from < to ? from : to;
    memmove(editor->text + editor->caret, rest, strlen(rest) + 1);
}
