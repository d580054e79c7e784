/* A copy of each rules file as it last loaded, so that a broken edit loses no game at a restart. */
#ifndef MEADOW_LAST_GOOD_RULES_H
#define MEADOW_LAST_GOOD_RULES_H

#include "text_file.h"

#include <limits.h>

struct last_good_rules {
    char folder[PATH_MAX];
};

void last_good_rules_open(struct last_good_rules *copies, const char *data_directory);
/* False if there is none. */
bool last_good_rules_read(const struct last_good_rules *copies, const char *name,
                          struct text_file *copy);
/* Logs a failure. */
void last_good_rules_keep(const struct last_good_rules *copies, const char *name, const char *text);
/* Deletes each copy whose file is no longer in `rules_path`. */
void last_good_rules_prune(const struct last_good_rules *copies, const char *rules_path);

#endif
