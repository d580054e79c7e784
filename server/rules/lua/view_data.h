/* A view's `data` as JSON. A list, or an empty table, is an array, and any other is an object. */
#ifndef MEADOW_VIEW_DATA_H
#define MEADOW_VIEW_DATA_H

#include "values.h"

#include <jansson.h>

/* Adds to `holder`, an array, which so owns all that was made even if the run fails. */
void view_data_add(const struct value *data, json_t *holder);

#endif
