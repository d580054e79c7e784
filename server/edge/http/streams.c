#include "streams.h"

#include "json.h"
#include "mirror_output.h"
#include "site.h"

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

struct channel {
    struct http *http;
    struct guest *guest;
    char key[TEXT_ROOM_SIZE], secret[SECRET_SIZE];
    struct mirror mirror;
    uint64_t mirrored_ms;
    bool resyncing;
    struct feed *feeds[STREAM_FORMS]; /* NULL for a form that no one has asked for. */
    struct snapshot text, event;
    UT_hash_handle hh;
};

static uint64_t now_ms(const struct channel *channel) {
    return uv_now(engine_loop(channel->http->setup.engine));
}

static char *join_text(const char *before, const char *text, const char *after) {
    size_t size = strlen(before) + strlen(text) + strlen(after) + 1;
    char *joined = allocate(size);
    snprintf(joined, size, "%s%s%s", before, text, after);
    return joined;
}

/* Takes over `data`, whose `type` names the event. JSON has no raw line ends, so users' text cannot
 * start another event. */
static char *format_event(json_t *data) {
    char heading[48], *text = json_dumps(data, JSON_COMPACT);
    if (!text) {
        json_decref(data);
        return join_text("", "", "");
    }
    snprintf(heading, sizeof heading,
             "event: %s\ndata: ", json_string_value(json_object_get(data, "type")));
    char *event = join_text(heading, text, "\n\n");
    free(text);
    json_decref(data);
    return event;
}

static void forget_snapshots(struct channel *channel) {
    free(channel->text.text);
    free(channel->event.text);
    channel->text = channel->event = (struct snapshot){0};
}

static const char *snapshot_of(struct channel *channel, enum stream_form form) {
    if (!channel->mirror.board.game) return "";
    struct snapshot *snapshot = form == STREAM_EVENTS ? &channel->event : &channel->text;
    if (snapshot->text && now_ms(channel) - snapshot->made_ms < SNAPSHOT_FRESH_MS)
        return snapshot->text;
    free(snapshot->text);
    snapshot->made_ms = now_ms(channel);
    uint64_t elapsed_ms = snapshot->made_ms - channel->mirrored_ms;
    if (form == STREAM_EVENTS) {
        snapshot->text = format_event(json_of_room(&channel->mirror, elapsed_ms));
    } else {
        char *board = mirror_text(&channel->mirror, elapsed_ms);
        snapshot->text = join_text("", board, "\n");
        free(board);
    }
    return snapshot->text;
}

static void end_feed(struct channel *channel, enum stream_form form, bool complete) {
    if (channel->feeds[form]) feed_end(channel->feeds[form], complete);
    channel->feeds[form] = NULL;
}

static void close_channel(struct channel *channel, bool complete) {
    for (enum stream_form form = 0; form < STREAM_FORMS; form++) end_feed(channel, form, complete);
    guest_close(channel->guest);
    HASH_DEL(channel->http->channels, channel);
    forget_snapshots(channel);
    mirror_free(&channel->mirror);
    free(channel);
}

/* May close the channel. */
static void recount(void *owner) {
    struct channel *channel = owner;
    size_t crowd = 0;
    for (enum stream_form form = 0; form < STREAM_FORMS; form++) {
        size_t size = channel->feeds[form] ? feed_size(channel->feeds[form]) : 0;
        if (!size || (form == STREAM_ONE_GAME && channel->mirror.reason[0]))
            end_feed(channel, form, true);
        else
            crowd += size;
    }
    if (crowd)
        guest_set_crowd(channel->guest, crowd);
    else
        close_channel(channel, true);
}

static void publish_event(struct channel *channel, json_t *data) {
    char *event = format_event(data);
    if (channel->feeds[STREAM_EVENTS]) feed_publish(channel->feeds[STREAM_EVENTS], event, false);
    free(event);
}

static void publish_line(struct channel *channel, const char *text) {
    char clean[LINE_SIZE];
    char *line = join_text("", text_clean(clean, sizeof clean, text, strlen(text)), "\n\n");
    for (enum stream_form form = 0; form < STREAM_EVENTS; form++)
        if (channel->feeds[form]) feed_publish(channel->feeds[form], line, false);
    free(line);
}

/* As `meadow watch` has it: a player who comes and goes does not print the board again. */
static bool is_new_board(const struct mirror *mirror, const Meadow__State *state) {
    bool same = mirror->board.game && strcmp(mirror->game_id, state->game_id) == 0 &&
                mirror->board.state.ply == state->ply && mirror->phase == state->phase &&
                mirror->turn + 1 == (int)state->turn && mirror->seat_count == (int)state->n_seats;
    for (int seat = 0; same && seat < mirror->seat_count; seat++)
        same = strcmp(mirror->seats[seat].name, state->seats[seat]->name) == 0;
    return !same;
}

static void publish_room(struct channel *channel, bool new_board) {
    channel->mirrored_ms = now_ms(channel);
    forget_snapshots(channel);
    for (enum stream_form form = 0; form < STREAM_FORMS; form++)
        if (channel->feeds[form] && (new_board || form == STREAM_EVENTS))
            feed_publish(channel->feeds[form], snapshot_of(channel, form), true);
    if (channel->mirror.reason[0]) recount(channel);
}

static void break_off(struct channel *channel) {
    const struct failure *trouble = http_trouble(channel->http);
    publish_line(channel, trouble ? trouble->message : "The stream broke off. Watch again.");
    close_channel(channel, false);
}

static void take_state(struct channel *channel, const Meadow__State *state) {
    bool new_board = is_new_board(&channel->mirror, state);
    channel->resyncing = false;
    if (mirror_apply_state(&channel->mirror, state, NULL) == MIRROR_APPLIED)
        publish_room(channel, new_board);
    else
        break_off(channel);
}

static void take_move(struct channel *channel, const Meadow__Moved *moved) {
    if (mirror_apply_moved(&channel->mirror, moved, NULL) == MIRROR_APPLIED) {
        publish_room(channel, true);
    } else if (!channel->resyncing) {
        channel->resyncing = true;
        Meadow__Watch watch = MEADOW__WATCH__INIT;
        watch.room = query_text(channel->key);
        watch.secret = query_text(channel->secret);
        guest_ask(channel->guest, MEADOW__REQUEST__KIND_WATCH, &watch);
    }
}

static void take_chat(struct channel *channel, const Meadow__Chat *chat) {
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "<%s%s> %s", chat->from, chat->spectator ? ", watching" : "",
             chat->text);
    publish_line(channel, line);
    publish_event(channel, json_of_chat(chat));
}

static void on_event(void *owner, const Meadow__Event *event) {
    struct channel *channel = owner;
    switch (event ? event->kind_case : MEADOW__EVENT__KIND_GOODBYE) {
    case MEADOW__EVENT__KIND_STATE:
        take_state(channel, event->state);
        break;
    case MEADOW__EVENT__KIND_MOVED:
        take_move(channel, event->moved);
        break;
    case MEADOW__EVENT__KIND_CHAT:
        take_chat(channel, event->chat);
        break;
    case MEADOW__EVENT__KIND_NOTICE:
        publish_line(channel, event->notice->message);
        publish_event(channel, json_of_notice(event->notice));
        break;
    case MEADOW__EVENT__KIND_LEFT:
        if (event->left->reason) publish_line(channel, event->left->reason->message);
        publish_event(channel, json_of_left(event->left));
        close_channel(channel, true);
        break;
    case MEADOW__EVENT__KIND_REPLY:
        if (event->reply->kind_case == MEADOW__REPLY__KIND_ERROR) break_off(channel);
        break;
    case MEADOW__EVENT__KIND_GOODBYE:
        break_off(channel);
        break;
    default:
        break;
    }
}

static void make_key(char key[TEXT_ROOM_SIZE], const char *room) {
    snprintf(key, TEXT_ROOM_SIZE, "%s", room);
    for (; *key; key++) *key = text_lower(*key);
}

struct channel *channel_find(struct http *http, const char *room, const char *secret) {
    if (text_check_room(room, strlen(room))) return NULL;
    char key[TEXT_ROOM_SIZE];
    make_key(key, room);
    struct channel *channel;
    HASH_FIND_STR(http->channels, key, channel);
    size_t length = channel ? strlen(channel->secret) : 0;
    if (length && (strlen(secret) != length || sodium_memcmp(secret, channel->secret, length)))
        return NULL;
    return channel;
}

struct channel *channel_open(struct http *http, struct guest *guest,
                             const Meadow__Entered *entered) {
    struct channel *channel = allocate(sizeof *channel), *former;
    channel->http = http;
    channel->guest = guest;
    make_key(channel->key, entered->room);
    snprintf(channel->secret, sizeof channel->secret, "%s", entered->secret);
    /* A closed room of the same name, whose Left has yet to be dispatched. */
    HASH_FIND_STR(http->channels, channel->key, former);
    if (former) break_off(former);
    HASH_ADD_STR(http->channels, key, channel);
    guest_hand_over(guest, on_event, channel);
    return channel;
}

void channel_join(struct channel *channel, struct visit *visit, enum stream_form form) {
    struct feeds *feeds = &channel->http->feeds;
    struct taken_socket taken;
    if (visit_take_socket(visit, feeds->spectators, &taken)) {
        if (!channel->feeds[form]) channel->feeds[form] = feed_open(feeds, recount, channel);
        feed_join(channel->feeds[form], &taken,
                  form == STREAM_EVENTS ? RESPONSE_EVENTS : RESPONSE_TEXT,
                  snapshot_of(channel, form));
    }
    recount(channel);
}

void channels_ping(struct http *http) {
    for (struct channel *channel = http->channels; channel; channel = channel->hh.next)
        publish_event(channel, json_pack("{s:s}", "type", "ping"));
}

size_t channels_count(const struct http *http) {
    return HASH_COUNT(http->channels);
}

void channels_close(struct http *http) {
    for (struct channel *channel = http->channels, *next; channel; channel = next) {
        next = channel->hh.next;
        break_off(channel);
    }
}
