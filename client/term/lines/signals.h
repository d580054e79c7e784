/* The signals that matter to a program that has changed the terminal's modes, as something to poll,
 * so that it can put the modes back first. */
#ifndef MEADOW_SIGNALS_H
#define MEADOW_SIGNALS_H

#include <stdbool.h>

enum signal_kind { SIGNAL_NONE, SIGNAL_END, SIGNAL_SUSPEND, SIGNAL_REDRAW };

bool signals_open(void);
/* Puts back the handlers that it found. */
void signals_close(void);
/* Readable while a signal is waiting. -1 unless open. */
int signals_fd(void);
enum signal_kind signals_next(void);
/* Stops the process, and returns when it is continued. */
void signals_suspend(void);

#endif
