/* The full-screen front end. */
#ifndef MEADOW_SCREEN_H
#define MEADOW_SCREEN_H

#include "interpreter.h"

/* Runs the session to its end. False, having done nothing, if the terminal cannot be drawn on. */
bool screen_run(struct interpreter *interpreter);

#endif
