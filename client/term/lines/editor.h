/* The line that the user is typing in the full-screen client. */
#ifndef MEADOW_EDITOR_H
#define MEADOW_EDITOR_H

#include "canvas.h"

enum { EDITOR_SIZE = 600 };

/* Starts zeroed. */
struct editor {
    char text[EDITOR_SIZE]; /* UTF-8 */
    size_t caret;           /* In bytes. */
};

void editor_set(struct editor *editor, const char *text);
/* Whether the key was the editor's. An empty line leaves arrows, space and Escape to the view. */
bool editor_press(struct editor *editor, struct press press);
/* Draws the part of the line around the caret, and returns the caret's column on the screen. */
int editor_draw(const struct editor *editor, struct area area);

#endif
