#include "rooms.h"

#include "clocks.h"
#include "room_storage.h"

#include <utlist.h>

static void make_key(const char *name, char key[TEXT_ROOM_SIZE]) {
    while (*name) *key++ = text_lower(*name++);
    *key = '\0';
}

struct room *rooms_find(struct core *core, const char *name) {
    char key[TEXT_ROOM_SIZE] = "";
    make_key(name, key);
    struct room *room;
    HASH_FIND_STR(core->rooms->by_key, key, room);
    return room;
}

struct room *rooms_peek(struct core *core, const struct room_row *row, struct room *spare) {
    struct room *room = rooms_find(core, row->key);
    if (room && room->status == ROOM_READY && room->id == row->id) return room;
    spare->turn_started_ms = core->play_ms;
    return room_decode(spare, row, &core->scratch) ? spare : NULL;
}

struct room *rooms_add(struct core *core, const char *name) {
    struct room *room = allocate(sizeof *room);
    strncpy(room->name, name, TEXT_ROOM_SIZE - 1);
    make_key(room->name, room->key);
    HASH_ADD_STR(core->rooms->by_key, key, room);
    core->stats.rooms++;
    return room;
}

void rooms_forget(struct core *core, struct room *room) {
    room->status = ROOM_GONE;
    for (enum room_queue queue = 0; queue < ROOM_QUEUE_COUNT; queue++)
        room_set_queued(core, room, queue, false);
    deadline_set(&core->rooms->deadlines, &room->deadline, CORE_NEVER);
    HASH_DEL(core->rooms->by_key, room);
    core->stats.rooms--;
    if (room->search)
        room_report(core, (struct room_news){.kind = ROOM_SEEKER_CHANGED, .room = room});
    outbox_add(core, OUTBOX_FREE_ROOM, room, NULL, 0);
}

bool room_is_queued(const struct room *room, enum room_queue queue) {
    return room->links[queue].prev != NULL;
}

void room_set_queued(struct core *core, struct room *room, enum room_queue queue, bool queued) {
    if (queued == room_is_queued(room, queue)) return;
    if (queued) {
        DL_APPEND2(core->rooms->queues[queue], room, links[queue].prev, links[queue].next);
    } else {
        DL_DELETE2(core->rooms->queues[queue], room, links[queue].prev, links[queue].next);
        room->links[queue].prev = room->links[queue].next = NULL;
    }
    if (queue == ROOMS_AWAITING_BOT)
        core->stats.bots_waiting =
            queued ? core->stats.bots_waiting + 1 : core->stats.bots_waiting - 1;
}

uint64_t room_eviction_due_ms(const struct core *core, const struct room *room) {
    if (room->members || room_is_awake(room) || room_awaits_house_bot(room)) return CORE_NEVER;
    return room->idle_since_ms + core->settings->room_idle_ms;
}

void room_settle(struct core *core, struct room *room) {
    if (room->status != ROOM_READY) return;
    room_set_queued(core, room, ROOMS_AWAITING_BOT, !room->thinking && room_awaits_house_bot(room));
    if (room->seeking || room->search)
        room_report(core, (struct room_news){.kind = ROOM_SEEKER_CHANGED, .room = room});
    uint64_t due_ms = earlier(clocks_due_ms(core, room), room_eviction_due_ms(core, room));
    if (room->audience_due_ms) due_ms = earlier(due_ms, room->audience_due_ms);
    deadline_set(&core->rooms->deadlines, &room->deadline, due_ms);
}

void room_report(struct core *core, struct room_news news) {
    buffer_append(&core->rooms->news, &news, sizeof news);
}

bool rooms_next_news(struct core *core, struct room_news *news) {
    struct rooms *rooms = core->rooms;
    if (!rooms->news.size) return false;
    *news = ((struct room_news *)(void *)rooms->news.data)[rooms->news_taken++];
    if (rooms->news_taken * sizeof *news == rooms->news.size)
        rooms->news_taken = rooms->news.size = 0;
    return true;
}
