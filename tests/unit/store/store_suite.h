/* What every database behind store.h must do. Link the target store_suite. */
#ifndef MEADOW_STORE_SUITE_H
#define MEADOW_STORE_SUITE_H

#include "store.h"

/* Opens the database under test: emptied first if `empty`, or else as the last store left it.
 * On failure returns NULL and fills `problem`. */
typedef struct store *store_opener(bool empty, char problem[STORE_PROBLEM_SIZE]);

/* Returns how many tests failed. */
int store_suite_run(store_opener *open);

#endif
