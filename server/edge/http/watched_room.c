#include "watched_room.h"

#include "json.h"
#include "mirror_output.h"

#include <sodium.h>
#include <stdio.h>
#include <uthash.h>

enum {
    SECRET_SIZE = 65,
    LINE_SIZE = 1024,
    /* Newcomers share a snapshot for this long, and so get clocks that are at most this old. */
    SNAPSHOT_FRESH_MS = 100,
};

struct snapshot {
    char *text; /* NULL until someone needs it. */
    uint64_t made_ms;
};

struct watched_room {
    struct site *site;
    struct inbox *inbox;
    char key[TEXT_ROOM_SIZE], secret[SECRET_SIZE];
    struct mirror mirror;
    uint64_t mirrored_ms;
    struct http_stream *streams[STREAM_FORMS]; /* NULL for a form that no one has asked for. */
    struct snapshot text, event;
    UT_hash_handle hh;
};

/* Takes over `data`, whose `type` names the event. JSON has no raw line ends, so users' text cannot
 * start another event. Release with free. */
static char *format_event(json_t *data) {
    struct buffer event = {0};
    char *text = json_dumps(data, JSON_COMPACT);
    if (text)
        buffer_print(&event, "event: %s\ndata: %s\n\n",
                     json_string_value(json_object_get(data, "type")), text);
    free(text);
    json_decref(data);
    return text ? (char *)event.data : allocate(1);
}

static void forget_snapshots(struct watched_room *room) {
    free(room->text.text);
    free(room->event.text);
    room->text = room->event = (struct snapshot){0};
}

static const char *snapshot_of(struct watched_room *room, enum stream_form form) {
    if (!room->mirror.board.game) return "";
    struct snapshot *snapshot = form == STREAM_EVENTS ? &room->event : &room->text;
    if (snapshot->text && site_now_ms(room->site) - snapshot->made_ms < SNAPSHOT_FRESH_MS)
        return snapshot->text;
    free(snapshot->text);
    snapshot->made_ms = site_now_ms(room->site);
    uint64_t elapsed_ms = snapshot->made_ms - room->mirrored_ms;
    if (form == STREAM_EVENTS) {
        snapshot->text = format_event(json_of_room(&room->mirror, elapsed_ms));
    } else {
        struct buffer block = {0};
        char *board = mirror_text(&room->mirror, elapsed_ms);
        buffer_print(&block, "%s\n", board);
        snapshot->text = (char *)block.data;
        free(board);
    }
    return snapshot->text;
}

static void end_stream(struct watched_room *room, enum stream_form form, bool complete) {
    if (room->streams[form]) http_stream_end(room->streams[form], complete);
    room->streams[form] = NULL;
}

static void close_room(struct watched_room *room, bool complete) {
    for (enum stream_form form = 0; form < STREAM_FORMS; form++) end_stream(room, form, complete);
    inbox_free(room->inbox);
    HASH_DEL(room->site->watched_rooms, room);
    forget_snapshots(room);
    mirror_free(&room->mirror);
    free(room);
}

/* May close the room. */
static void recount(void *owner) {
    struct watched_room *room = owner;
    size_t crowd = 0;
    for (enum stream_form form = 0; form < STREAM_FORMS; form++) {
        size_t size = room->streams[form] ? http_stream_size(room->streams[form]) : 0;
        if (!size || (form == STREAM_ONE_GAME && room->mirror.reason[0]))
            end_stream(room, form, true);
        else
            crowd += size;
    }
    if (!crowd)
        close_room(room, true);
    else if (room->inbox->subscription)
        core_count_spectators(room->inbox->subscription, (uint32_t)crowd);
}

static void publish_event(struct watched_room *room, json_t *data) {
    char *event = format_event(data);
    if (room->streams[STREAM_EVENTS])
        http_stream_publish(room->streams[STREAM_EVENTS], event, false);
    free(event);
}

static void publish_line(struct watched_room *room, const char *text) {
    char clean[LINE_SIZE], line[LINE_SIZE + 2];
    snprintf(line, sizeof line, "%s\n\n", text_clean(clean, sizeof clean, text, strlen(text)));
    for (enum stream_form form = 0; form < STREAM_EVENTS; form++)
        if (room->streams[form]) http_stream_publish(room->streams[form], line, false);
}

static json_t *lasting_json(const struct mirror *mirror) {
    json_auto_t *state = mirror->board.game ? mirror_json(mirror, 0, MIRROR_NO_SEAT, NULL) : NULL;
    return mirror_lasting_json(state);
}

static void publish_room(struct watched_room *room, bool new_board) {
    room->mirrored_ms = site_now_ms(room->site);
    forget_snapshots(room);
    for (enum stream_form form = 0; form < STREAM_FORMS; form++)
        if (room->streams[form] && (new_board || form == STREAM_EVENTS))
            http_stream_publish(room->streams[form], snapshot_of(room, form), true);
    if (room->mirror.reason[0]) recount(room);
}

static void break_off(struct watched_room *room) {
    const struct failure *trouble = site_trouble(room->site);
    publish_line(room, trouble ? trouble->message : "The stream broke off. Watch again.");
    close_room(room, false);
}

static void take_state(struct watched_room *room, const Meadow__State *state) {
    json_auto_t *before = lasting_json(&room->mirror);
    if (mirror_apply_state(&room->mirror, state, NULL) != MIRROR_APPLIED) {
        break_off(room);
        return;
    }
    json_auto_t *after = lasting_json(&room->mirror);
    publish_room(room, !json_equal(before, after));
}

/* After a gap in the events, a new subscription brings a new State. */
static void resubscribe(struct watched_room *room) {
    struct inbox *former = room->inbox;
    room->inbox = inbox_open(former->all, former->read, room);
    room->inbox->subscription = core_subscribe(engine_core(room->site->setup.engine), room->key,
                                               room->secret, inbox_keep, room->inbox);
    inbox_free(former);
    room->site->spectators.skipped++;
    recount(room);
}

static void take_move(struct watched_room *room, const Meadow__Moved *moved) {
    if (mirror_apply_moved(&room->mirror, moved, NULL) == MIRROR_APPLIED)
        publish_room(room, true);
    else
        resubscribe(room);
}

static void take_chat(struct watched_room *room, const Meadow__Chat *chat) {
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "<%s%s> %s", chat->from, chat->spectator ? ", watching" : "",
             chat->text);
    publish_line(room, line);
    publish_event(room, json_of_chat(chat));
}

static void take_audience(struct watched_room *room, uint32_t spectators) {
    room->mirror.spectators = spectators;
    forget_snapshots(room);
    publish_event(
        room, json_pack("{s:s, s:I}", "type", "audience", "spectators", (json_int_t)spectators));
}

static void on_event(void *owner, const Meadow__Event *event) {
    struct watched_room *room = owner;
    switch (event ? event->kind_case : MEADOW__EVENT__KIND_GOODBYE) {
    case MEADOW__EVENT__KIND_STATE:
        take_state(room, event->state);
        break;
    case MEADOW__EVENT__KIND_MOVED:
        take_move(room, event->moved);
        break;
    case MEADOW__EVENT__KIND_CHAT:
        take_chat(room, event->chat);
        break;
    case MEADOW__EVENT__KIND_AUDIENCE:
        take_audience(room, event->audience->spectators);
        break;
    case MEADOW__EVENT__KIND_NOTICE:
        publish_line(room, event->notice->message);
        publish_event(room, json_of_notice(event->notice));
        break;
    case MEADOW__EVENT__KIND_LEFT:
        if (event->left->reason) publish_line(room, event->left->reason->message);
        publish_event(room, json_of_left(event->left));
        close_room(room, true);
        break;
    case MEADOW__EVENT__KIND_REPLY:
        if (event->reply->kind_case == MEADOW__REPLY__KIND_ERROR) break_off(room);
        break;
    case MEADOW__EVENT__KIND_GOODBYE:
        if (room->inbox->overflowed && !site_trouble(room->site))
            resubscribe(room);
        else
            break_off(room);
        break;
    default:
        break;
    }
}

static void make_key(char key[TEXT_ROOM_SIZE], const char *name) {
    snprintf(key, TEXT_ROOM_SIZE, "%s", name);
    text_lower_all(key);
}

struct watched_room *watched_room_find(struct site *site, const char *name, const char *secret) {
    if (text_check_room(name, strlen(name))) return NULL;
    char key[TEXT_ROOM_SIZE];
    make_key(key, name);
    struct watched_room *room;
    HASH_FIND_STR(site->watched_rooms, key, room);
    size_t length = room ? strlen(room->secret) : 0;
    if (length && (strlen(secret) != length || sodium_memcmp(secret, room->secret, length)))
        return NULL;
    return room;
}

struct watched_room *watched_room_open(struct site *site, struct inbox *inbox,
                                       const Meadow__Entered *entered) {
    struct watched_room *room = allocate(sizeof *room), *former;
    room->site = site;
    room->inbox = inbox;
    make_key(room->key, entered->room);
    snprintf(room->secret, sizeof room->secret, "%s", entered->secret);
    /* A closed room of the same name, whose Left has yet to be delivered. */
    HASH_FIND_STR(site->watched_rooms, room->key, former);
    if (former) break_off(former);
    HASH_ADD_STR(site->watched_rooms, key, room);
    inbox->read = on_event;
    inbox->owner = room;
    return room;
}

void watched_room_join(struct watched_room *room, struct exchange *exchange,
                       enum stream_form form) {
    if (!room->streams[form])
        room->streams[form] = http_stream_open(&room->site->spectators, recount, room);
    http_stream_join(room->streams[form], exchange,
                     form == STREAM_EVENTS ? RESPONSE_EVENTS : RESPONSE_TEXT,
                     snapshot_of(room, form));
    recount(room);
}

void watched_rooms_ping(struct site *site) {
    char *ping = format_event(json_pack("{s:s}", "type", "ping"));
    for (struct watched_room *room = site->watched_rooms; room; room = room->hh.next)
        if (room->streams[STREAM_EVENTS])
            http_stream_publish(room->streams[STREAM_EVENTS], ping, false);
    free(ping);
}

size_t watched_rooms_count(const struct site *site) {
    return HASH_COUNT(site->watched_rooms);
}

void watched_rooms_close(struct site *site) {
    for (struct watched_room *room = site->watched_rooms, *next; room; room = next) {
        next = room->hh.next;
        break_off(room);
    }
}
