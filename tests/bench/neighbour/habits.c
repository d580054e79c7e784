#include "neighbour.h"
#include "random.h"

#include <stdio.h>
#include <string.h>

enum {
    GARDENERS = 8,
    /* A connection's requests are answered in order, so a longer queue would add no load. */
    MAX_UNANSWERED = 16,
    LONGEST_PAGE = 100,
};

/* Field numbers of meadow.proto. `next` has the same one in every list. */
enum { EVENT_REPLY = 1, REPLY_ID = 1, REPLY_ERROR = 2, LIST_NEXT = 2 };

enum habit habit_of(unsigned number) {
    if (number < BOT_ROOMS) return PLAYS_HARD_BOT;
    if (number < BOT_ROOMS + GARDENERS) return MAKES_GARDENS;
    if (number == BOT_ROOMS + GARDENERS) return PESTERS;
    return number == CHANNELS - 1 ? RECONNECTS : LOOKS_UP;
}

static ProtobufCBinaryData text(const char *string) {
    return (ProtobufCBinaryData){strlen(string), (uint8_t *)string};
}

/* ---- Asking */

static void play(struct channel *channel, const char *game, const char *room, const char *level,
                 const char *opponent) {
    Meadow__Play play = MEADOW__PLAY__INIT;
    play.game = text(game);
    play.room = text(room);
    play.bot_level = text(level);
    play.opponent = text(opponent);
    channel_send(channel, REQUEST(PLAY, play, &play));
}

static void watch(struct channel *channel, const char *room) {
    Meadow__Watch watch = MEADOW__WATCH__INIT;
    watch.room = text(room);
    channel_send(channel, REQUEST(WATCH, watch, &watch));
}

static void move(struct channel *channel, const Meadow__State *state, const char *typed) {
    Meadow__Move move = MEADOW__MOVE__INIT;
    move.room = text(state->room);
    move.game_id = text(state->game_id);
    move.ply = state->ply;
    move.move = text(typed);
    channel_send(channel, REQUEST(MOVE, move, &move));
}

static void look_up(const struct neighbour *self, struct channel *channel) {
    char name[TEXT_NAME_SIZE];
    Meadow__Page page = MEADOW__PAGE__INIT;
    page.limit = LONGEST_PAGE;
    page.cursor = (ProtobufCBinaryData){channel->cursor.size, channel->cursor.data};
    if (channel->number % 4 < 2) {
        snprintf(name, sizeof name, "player-%u", 1 + channel->number % self->stored_accounts);
        Meadow__ListGames history = MEADOW__LIST_GAMES__INIT;
        history.page = &page;
        history.name = text(name);
        channel_send(channel, REQUEST(LIST_GAMES, list_games, &history));
    } else if (channel->number % 4 == 2) {
        Meadow__GetLeaderboard leaders = MEADOW__GET_LEADERBOARD__INIT;
        leaders.page = &page;
        leaders.game = text("sboard");
        channel_send(channel, REQUEST(GET_LEADERBOARD, get_leaderboard, &leaders));
    } else {
        Meadow__ListRooms rooms = MEADOW__LIST_ROOMS__INIT;
        rooms.page = &page;
        rooms.with_states = channel->number % 8 == 3;
        channel_send(channel, REQUEST(LIST_ROOMS, list_rooms, &rooms));
    }
}

static void pester(const struct neighbour *self, struct channel *channel) {
    char room[TEXT_ROOM_SIZE], line[TEXT_CHAT_SIZE] = "";
    snprintf(room, sizeof room, BOT_ROOM_FORMAT, self->name, 0U);
    if (!channel->in_room) watch(channel, room);
    Meadow__Say say = MEADOW__SAY__INIT;
    say.room = text(room);
    say.text = text(memset(line, 'a', sizeof line - 1));
    channel->chat_id = channel_send(channel, REQUEST(SAY, say, &say));
    play(channel, "graze", "", "", self->victim);
    channel->challenge_id = channel->last_id;
}

void habit_act(struct neighbour *self, struct channel *channel) {
    char room[TEXT_ROOM_SIZE];
    bool idle = !channel->unanswered && channel->allowance >= 1;
    if (channel->habit == PLAYS_HARD_BOT && idle && !channel->in_room) {
        snprintf(room, sizeof room, BOT_ROOM_FORMAT, self->name, channel->number);
        play(channel, "sboard", room, "hard", "");
    }
    if (!self->running) return;
    if (channel->habit == MAKES_GARDENS && idle) {
        snprintf(room, sizeof room, "%s-%x", self->name, random_below(&self->random, UINT32_MAX));
        play(channel, "garden", room, "", "");
    }
    if (channel->habit == PESTERS && idle) pester(self, channel);
    if (channel->habit == RECONNECTS) channel_close(channel);
    /* Look-ups use up the account's share for seconds ahead, so the others get a start. */
    if (!self->deeds.gardens || !self->deeds.chats || !self->deeds.challenges) return;
    /* Half a queue at a time, which takes one write. */
    if (channel->habit == LOOKS_UP && channel->unanswered <= MAX_UNANSWERED / 2 &&
        2 * channel->allowance >= MAX_UNANSWERED)
        while (channel->unanswered < MAX_UNANSWERED && channel->allowance >= 1)
            look_up(self, channel);
}

/* ---- Hearing */

static uint64_t take_varint(struct bytes *message) {
    uint64_t value = 0;
    for (unsigned shift = 0; message->size && shift < 64; shift += 7) {
        uint8_t byte = *message->data++;
        message->size--;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) break;
    }
    return value;
}

/* Steps over one field, without decoding its `body`. Returns its number, or 0 at the end. Replies
 * and lists have only varints and fields with a length. */
static uint64_t take_field(struct bytes *message, struct bytes *body) {
    uint64_t tag = take_varint(message), length = take_varint(message);
    if ((tag & 7) != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) length = 0;
    if (length > message->size) return 0;
    *body = (struct bytes){message->data, length};
    *message = (struct bytes){message->data + length, message->size - length};
    return tag >> 3;
}

static void skim_reply(struct neighbour *self, struct channel *channel, struct bytes reply) {
    struct bytes list = {0}, body;
    uint64_t kind = REPLY_ID;
    while (kind == REPLY_ID) kind = take_field(&reply, &list);
    channel->unanswered--;
    channel->cursor.size = 0;
    if (kind == REPLY_ERROR) {
        self->deeds.refusals++;
        return;
    }
    self->deeds.lookups++;
    for (uint64_t field; (field = take_field(&list, &body));)
        if (field == LIST_NEXT) buffer_append(&channel->cursor, body.data, body.size);
}

static void hear_reply(struct neighbour *self, struct channel *channel,
                       const Meadow__Reply *reply) {
    channel->unanswered--;
    if (reply->kind_case == MEADOW__REPLY__KIND_ERROR) {
        self->deeds.refusals++;
    } else if (reply->kind_case == MEADOW__REPLY__KIND_WELCOME) {
        channel->stage = SIGNED_IN;
        self->deeds.logins++;
    } else {
        channel->in_room |= reply->kind_case == MEADOW__REPLY__KIND_ENTERED;
        self->deeds.chats += reply->id == channel->chat_id;
        self->deeds.challenges += reply->id == channel->challenge_id;
    }
}

static void hear_state(struct neighbour *self, struct channel *channel,
                       const Meadow__State *state) {
    Meadow__GameRef game = MEADOW__GAME_REF__INIT;
    game.room = text(state->room);
    game.game_id = text(state->game_id);
    bool my_turn = state->turn && strcmp(state->seats[state->turn - 1]->name, self->name) == 0;
    if (channel->habit == PLAYS_HARD_BOT) {
        if (state->phase == MEADOW__PHASE__PHASE_OVER)
            channel_send(channel, REQUEST(AGAIN, again, &game));
        else if (my_turn && state->n_legal)
            move(channel, state,
                 state->legal[random_below(&self->random, (uint32_t)state->n_legal)]);
    } else if (channel->habit == MAKES_GARDENS && my_turn && !state->n_players) {
        move(channel, state, "rose");
        channel_send(channel, REQUEST(LEAVE, leave, &game));
    } else if (channel->habit == PESTERS && *state->challenged) {
        channel_send(channel, REQUEST(LEAVE, leave, &game));
    }
}

static void hear_move(struct neighbour *self, struct channel *channel, const Meadow__Moved *moved) {
    self->deeds.gardens += channel->habit == MAKES_GARDENS;
    if (channel->habit != PLAYS_HARD_BOT) return;
    /* Its own move comes before the reply to it, and the bot's after. */
    bool by_bot = !channel->unanswered;
    self->deeds.bot_moves += by_bot;
    /* A State has the legal moves, so it needs no rules. */
    if (by_bot || moved->result) watch(channel, moved->room);
}

void habit_hear(struct neighbour *self, struct channel *channel, struct bytes envelope) {
    for (struct bytes encoded, reply; take_field(&envelope, &encoded);) {
        if (channel->habit == LOOKS_UP && channel->stage == SIGNED_IN) {
            if (take_field(&encoded, &reply) == EVENT_REPLY) skim_reply(self, channel, reply);
            continue;
        }
        arena_reset(&self->scratch);
        const Meadow__Event *event =
            arena_decode(&self->scratch, &meadow__event__descriptor, encoded.data, encoded.size);
        if (!event) continue;
        if (event->kind_case == MEADOW__EVENT__KIND_REPLY) hear_reply(self, channel, event->reply);
        if (event->kind_case == MEADOW__EVENT__KIND_STATE) hear_state(self, channel, event->state);
        if (event->kind_case == MEADOW__EVENT__KIND_MOVED) hear_move(self, channel, event->moved);
    }
}
