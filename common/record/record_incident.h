/* A record's `incident:` line, in both directions. The caller spells and finds the player. */
#ifndef MEADOW_RECORD_INCIDENT_H
#define MEADOW_RECORD_INCIDENT_H

#include "record.h"

void record_print_incident(struct buffer *out, const Meadow__Incident *incident, const char *who);
/* `*who` then points into `value`. */
bool record_parse_incident(struct arena *arena, char *value, Meadow__Incident *incident,
                           char **who);

#endif
