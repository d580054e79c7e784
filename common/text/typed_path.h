/* Reads a path that no shell has seen, such as one in a settings file, in a typed line or after
 * `--flag=`. */
#ifndef MEADOW_TYPED_PATH_H
#define MEADOW_TYPED_PATH_H

#include "text_file.h"

/* Drops blanks and quotes around it, and expands ~ or ~USER at its start, and $NAME or ${NAME} at
 * the start of any part. A path that exists just as it was typed is left alone, so that nothing
 * kept there is lost. On failure `problem` has the cause, which is not yet safe to print. */
bool typed_path_expand(const char *typed, char *path, size_t size, struct text_problem *problem);

#endif
