#include "rooms.h"

#include "clocks.h"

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

struct room *rooms_add(struct core *core, const char *name) {
    struct room *room = allocate(sizeof *room);
    strncpy(room->name, name, TEXT_ROOM_SIZE - 1);
    make_key(room->name, room->key);
    HASH_ADD_STR(core->rooms->by_key, key, room);
    core->stats.rooms++;
    return room;
}

/* The bot's turn is that of the first person whom it plays. */
static void set_awaiting_bot(struct core *core, struct room *room, bool awaiting) {
    if (awaiting == (room->bot_turn != NULL)) return;
    if (awaiting) {
        const struct seat *seat = room->seats;
        while (seat->person.account < 0 && seat + 1 < room->seats + room->seat_count) seat++;
        room->bot_turn = fair_queue_join(&core->rooms->bots, (uint64_t)seat->person.account, room);
        core->stats.bots_waiting++;
    } else {
        fair_turn_end(&room->bot_turn);
        core->stats.bots_waiting--;
    }
}

void rooms_forget(struct core *core, struct room *room) {
    room->status = ROOM_GONE;
    for (enum room_queue queue = 0; queue < ROOM_QUEUE_COUNT; queue++)
        room_set_queued(core, room, queue, false);
    set_awaiting_bot(core, room, false);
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
}

uint64_t room_eviction_due_ms(const struct core *core, const struct room *room) {
    if (room->members || room_is_awake(room) || room_awaits_house_bot(room)) return CORE_NEVER;
    return room->idle_since_ms + core->settings->room_idle_ms;
}

void room_settle(struct core *core, struct room *room) {
    if (room->status != ROOM_READY) return;
    set_awaiting_bot(core, room, !room->thinking && room_awaits_house_bot(room));
    if (room->seeking || room->search)
        room_report(core, (struct room_news){.kind = ROOM_SEEKER_CHANGED, .room = room});
    uint64_t eviction_ms = room_eviction_due_ms(core, room);
    /* Not gardens: a search for an open one must be able to hold those that it has tried. */
    room_set_queued(core, room, ROOMS_IDLE,
                    eviction_ms != CORE_NEVER && !room->terms.rules.open_seats);
    uint64_t due_ms = earlier(clocks_due_ms(core, room), eviction_ms);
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
