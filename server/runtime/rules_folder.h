/* The server's rulebook: fills it from a folder, logs its mistakes and times its steps. */
#ifndef MEADOW_RULES_FOLDER_H
#define MEADOW_RULES_FOLDER_H

#include "last_good_rules.h"
#include "rulebook.h"

/* Must not move. */
struct rules_folder {
    struct rulebook *rulebook;
    struct last_good_rules copies;
    uint64_t step, asked, deadline_ns;
};

/* Whether `path` is empty or can be listed. If not, it logs why. */
bool rules_folder_check(const char *path);

void rules_folder_open(struct rules_folder *folder, const char *data_directory);
/* Hosts each *.lua in `path`, or none if that is empty. A file that fails is logged and skipped,
 * and the first such goes in `problem`. If it cannot read the folder, it fails and changes nothing.
 */
bool rules_folder_read(struct rules_folder *folder, const char *path,
                       char problem[TEXT_PROBLEM_SIZE]);

#endif
