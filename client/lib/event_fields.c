#include "client.h"

bool meadow_event_is_temporary(const meadow_event *event) {
    return event->temporary;
}

enum meadow_event_type meadow_event_type(const meadow_event *event) {
    return event->type;
}

uint32_t meadow_event_request(const meadow_event *event) {
    return event->request;
}

const char *meadow_event_code(const meadow_event *event) {
    return event->code;
}

const char *meadow_event_text(const meadow_event *event) {
    return event->text ? event->text : "";
}

const char *meadow_event_from(const meadow_event *event) {
    return event->from ? event->from : "";
}

const meadow_room *meadow_event_room(const meadow_event *event) {
    return event->room;
}

const meadow_data *meadow_event_data(const meadow_event *event) {
    return (const meadow_data *)event->data;
}
