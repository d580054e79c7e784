/* meadowd's flags. */
#ifndef MEADOW_COMMAND_LINE_H
#define MEADOW_COMMAND_LINE_H

#include "setting_sources.h"

enum { COMMAND_LINE_RUN = -1 };

/* Notes the sources, for reloads, and loads the settings. Returns COMMAND_LINE_RUN, or the exit
 * status after printing something. */
int command_line_read(int argc, char **argv, struct setting_sources *sources,
                      struct settings *settings);

#endif
