/* The line being typed in --plain on a terminal. The prompt echoes it in the terminal's place, so
 * that it can stand aside for news and come back whole. It writes no escape codes. */
#ifndef MEADOW_PROMPT_H
#define MEADOW_PROMPT_H

#include "editor.h"

#include <termios.h>

/* Starts zeroed. */
struct prompt {
    bool shown;   /* It is the last thing on the terminal. */
    bool editing; /* The keys come here. If not, the terminal edits lines itself. */
    struct termios modes;
    struct editor editor; /* Its caret stays at the end. */
    enum { PROMPT_IN_TEXT, PROMPT_AFTER_ESCAPE, PROMPT_IN_SEQUENCE } escape;
};

enum prompt_outcome { PROMPT_TYPING, PROMPT_LINE, PROMPT_END };

/* Starts editing too, if the terminal allows. */
void prompt_show(struct prompt *prompt);
/* Leaves the cursor at the start of an empty line. */
void prompt_hide(struct prompt *prompt);
/* Gives the terminal its modes back. What was typed stays for the next prompt_show. */
void prompt_close(struct prompt *prompt);
/* While editing, takes one byte from the terminal. With PROMPT_LINE, fills `line`. */
enum prompt_outcome prompt_read(struct prompt *prompt, char line[SESSION_LINE_SIZE]);

#endif
