#include "record_incident.h"

#include "record_spelling.h"
#include "text.h"

#include <strings.h>

void record_print_incident(struct buffer *out, const Meadow__Incident *incident, const char *who) {
    char date[RECORD_DATE_SIZE];
    record_format_date(incident->time_unix, date);
    buffer_print(out, "incident: %s, ply %u, %s, ", date, incident->ply, who);
    record_print_word(out, incident->kind, false);
    if (*incident->detail) {
        buffer_print(out, ", ");
        record_print_rest(out, incident->detail);
    }
    buffer_print(out, "\n");
}

/* Cuts off what stands before the next comma, without the spaces around it. */
static char *take_part(char **rest) {
    char *part = *rest + strspn(*rest, " "), *end = part + strcspn(part, ",");
    *rest = end + (*end == ',');
    while (end > part && end[-1] == ' ') end--;
    *end = '\0';
    return part;
}

bool record_parse_incident(struct arena *arena, char *value, Meadow__Incident *incident,
                           char **who) {
    char *date = take_part(&value), *when = take_part(&value);
    *who = take_part(&value);
    incident->kind = arena_text(arena, take_part(&value));
    incident->detail = arena_text(arena, value + strspn(value, " "));
    text_lower_all(incident->kind);
    int64_t ply = 0;
    bool good = record_parse_date(date, &incident->time_unix) &&
                strcasecmp(record_take(&when, " "), "ply") == 0 &&
                record_parse_number(when, 0, RECORD_MAX_PLIES, &ply);
    incident->ply = (uint32_t)ply;
    return good && *incident->kind && record_parse_word(incident->kind) &&
           record_parse_word(incident->detail);
}
