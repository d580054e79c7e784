/* The table of settings, printed for people. */
#ifndef MEADOW_SETTING_PAGES_H
#define MEADOW_SETTING_PAGES_H

#include "settings.h"

void settings_print_help(void);
/* As a Markdown page. */
void settings_print_reference(void);
/* deploy/meadowd.ini */
void settings_print_example(void);
/* Those that are not at their defaults. */
void settings_print_changed(const struct settings *settings);

#endif
