#include "incidents.h"

#include "checkpoints.h"

void incident_note(struct core *core, struct room *room, const struct seat *seat, const char *kind,
                   const char *detail) {
    if (room->status != ROOM_READY || !room_is_contest_in_play(room) ||
        (seat && seat_forfeit_reason(room, seat)))
        return;
    Meadow__Incident incident = MEADOW__INCIDENT__INIT;
    incident.time_unix = core->unix_s;
    incident.ply = room_ply(room);
    incident.player = seat ? (uint32_t)(seat->player + 1) : 0;
    incident.kind = (char *)kind;
    if (detail) incident.detail = (char *)detail;
    incident_list_add(&room_extras(room)->incidents, &incident);
    checkpoint_in_time(core, room);
}

bool room_has_incidents(const struct room *room) {
    return room->extras && room->extras->incidents.entries.size;
}

void incidents_save_all(struct core *core) {
    for (struct room *room = core->rooms->queues[ROOMS_JOURNALED]; room;
         room = room->links[ROOMS_JOURNALED].next)
        if (room_has_incidents(room)) room_set_queued(core, room, ROOMS_UNSAVED, true);
}
