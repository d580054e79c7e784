/* meadowd's flags. */
#ifndef MEADOW_COMMAND_LINE_H
#define MEADOW_COMMAND_LINE_H

#include "settings.h"

enum { COMMAND_LINE_RUN = -1 };

/* Fills in the settings. Returns COMMAND_LINE_RUN, or the exit status after printing something. */
int command_line_read(int argc, char **argv, struct settings *settings);

#endif
