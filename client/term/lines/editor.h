/* The line that the user is typing, at the prompt of --plain or on the full screen. */
#ifndef MEADOW_EDITOR_H
#define MEADOW_EDITOR_H

#include "news.h"

/* Starts zeroed. */
struct editor {
    char text[SESSION_LINE_SIZE]; /* UTF-8 */
    size_t caret;                 /* In bytes. */
};

enum editor_motion { TO_START, TO_WORD_BEFORE, TO_CHARACTER_BEFORE, TO_CHARACTER_AFTER, TO_END };

void editor_set(struct editor *editor, const char *text);
/* At the caret. False, changing nothing, if the line is full. */
bool editor_insert(struct editor *editor, const void *bytes, size_t size);
/* Where a motion leads from the offset `at`. */
size_t editor_find(const struct editor *editor, size_t at, enum editor_motion motion);
/* Erases what a motion from the caret passes over. */
void editor_erase(struct editor *editor, enum editor_motion motion);

#endif
