/* Reads a Play request. Each function refuses or forwards the request when it returns false. */
#ifndef MEADOW_PLAN_H
#define MEADOW_PLAN_H

#include "call.h"

struct plan {
    struct terms terms;
    char name[TEXT_ROOM_SIZE]; /* Empty for any. */
    bool is_private, with_bot, seeking, commons;
    enum ai_level level;
    struct account *opponent;
};

bool plan_read(struct call *call, struct plan *plan);
bool plan_read_level(struct call *call, ProtobufCBinaryData text, enum ai_level *level);

#endif
