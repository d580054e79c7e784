/* Ids for rooms and games. They rise with time, so that the archive only ever grows at its end, and
 * are unique without asking the store: the core's boot number, then a counter. */
#ifndef MEADOW_IDS_H
#define MEADOW_IDS_H

#include "host.h"

enum { ID_TEXT_SIZE = 14 };

uint64_t id_first(uint32_t boot);
void id_format(uint64_t id, char text[ID_TEXT_SIZE]);
/* Ignores case. Returns 0 for text that is no id. */
uint64_t id_parse(const uint8_t *text, size_t length);
/* Writes `length` unpredictable digits and lower-case letters, five bits each, and a NUL. */
void id_random_text(const struct core_host *host, char *text, size_t length);

#endif
