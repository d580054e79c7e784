/* bench-entrants: a Swiss tournament's entrants, the first of whom organises it. They enter, wait
 * for a line of input, and then join each game as it starts. Its first player soon resigns. */
#include "neighbour/neighbour.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <time.h>

enum { LONGEST_GAME_MS = 1000, TICK_MS = 2 };

static struct entrant {
    struct noise_keypair key;
    char name[TEXT_NAME_SIZE], room[TEXT_ROOM_SIZE], game_id[TEXT_ROOM_SIZE];
    uint64_t resigns_ms; /* Or 0. */
} entrants[CHANNELS];

static uint32_t count, rounds, entered, games;
static bool is_over;

static ProtobufCBinaryData wire(const char *text) {
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

static uint64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static Meadow__TournamentRef cup = MEADOW__TOURNAMENT_REF__INIT;

static void create(struct channel *channel) {
    Meadow__Play terms = MEADOW__PLAY__INIT;
    terms.game = wire("graze");
    Meadow__CreateTournament request = MEADOW__CREATE_TOURNAMENT__INIT;
    request.name = cup.name;
    request.format = wire("swiss");
    request.rounds = rounds;
    request.terms = &terms;
    channel_send(channel, REQUEST(CREATE_TOURNAMENT, create_tournament, &request));
}

static void hear_reply(struct channel *channel, const Meadow__Reply *reply) {
    if (reply->kind_case == MEADOW__REPLY__KIND_ERROR) {
        fprintf(stderr, "bench-entrants: %s\n", reply->error->message);
        exit(EXIT_FAILURE);
    }
    if (reply->kind_case == MEADOW__REPLY__KIND_WELCOME) {
        if (!channel->number) create(channel);
        channel_send(channel, REQUEST(ENTER_TOURNAMENT, enter_tournament, &cup));
    } else if (reply->kind_case == MEADOW__REPLY__KIND_TOURNAMENT) {
        entered = reply->tournament->entrants;
    }
}

static void hear_tournament(struct channel *channel, const Meadow__Tournament *tournament) {
    struct entrant *entrant = &entrants[channel->number];
    is_over |= tournament->phase == MEADOW__PHASE__PHASE_OVER;
    if (!*tournament->room || strcmp(tournament->room, entrant->room) == 0) return;
    snprintf(entrant->room, sizeof entrant->room, "%s", tournament->room);
    Meadow__Join join = MEADOW__JOIN__INIT;
    join.room = wire(entrant->room);
    join.resume = true;
    channel_send(channel, REQUEST(JOIN, join, &join));
}

static void hear_state(struct entrant *entrant, const Meadow__State *state) {
    if (state->result || strcmp(state->players[0]->name, entrant->name) != 0 ||
        strcmp(state->game_id, entrant->game_id) == 0)
        return;
    snprintf(entrant->game_id, sizeof entrant->game_id, "%s", state->game_id);
    entrant->resigns_ms = now_ms() + randombytes_uniform(LONGEST_GAME_MS);
}

static void hear(struct neighbour *self, struct channel *channel, struct bytes bytes) {
    arena_reset(&self->scratch);
    const Meadow__Envelope *envelope =
        arena_decode(&self->scratch, &meadow__envelope__descriptor, bytes.data, bytes.size);
    for (size_t i = 0; envelope && i < envelope->n_events; i++) {
        const Meadow__Event *event = envelope->events[i];
        if (event->kind_case == MEADOW__EVENT__KIND_REPLY)
            hear_reply(channel, event->reply);
        else if (event->kind_case == MEADOW__EVENT__KIND_TOURNAMENT)
            hear_tournament(channel, event->tournament);
        else if (event->kind_case == MEADOW__EVENT__KIND_STATE)
            hear_state(&entrants[channel->number], event->state);
    }
}

/* A channel signs in as whoever `self` is at the time. */
static struct channel *become(struct neighbour *self, uint32_t number) {
    self->key = entrants[number].key;
    self->name = entrants[number].name;
    return &self->channels[number];
}

static void listen_a_while(struct neighbour *self) {
    struct epoll_event events[64];
    for (int i = epoll_wait(self->epoll, events, COUNT_OF(events), TICK_MS); i-- > 0;) {
        struct channel *channel = become(self, events[i].data.u32);
        channel_read(self, channel, hear);
        if (channel->fd >= 0) continue;
        fprintf(stderr, "bench-entrants: the server hung up\n");
        exit(EXIT_FAILURE);
    }
}

static void enter(struct neighbour *self, uint32_t number) {
    noise_keypair_generate(&entrants[number].key);
    snprintf(entrants[number].name, TEXT_NAME_SIZE, "entrant-%u", number);
    self->channels[number].number = number;
    channel_open(self, become(self, number));
    while (entered <= number) listen_a_while(self);
}

static void resign_when_due(struct neighbour *self) {
    uint64_t time_ms = now_ms();
    for (uint32_t i = 0; i < count; i++) {
        struct entrant *entrant = &entrants[i];
        if (!entrant->resigns_ms || entrant->resigns_ms > time_ms) continue;
        entrant->resigns_ms = 0;
        Meadow__GameRef game = MEADOW__GAME_REF__INIT;
        game.room = wire(entrant->room);
        game.game_id = wire(entrant->game_id);
        channel_send(&self->channels[i], REQUEST(RESIGN, resign, &game));
        channel_flush(&self->channels[i]);
        games++;
    }
}

int main(int argc, char **argv) {
    static struct neighbour self;
    uint32_t port;
    if (argc != 4 || !text_parse_number(argv[1], UINT16_MAX, &port) ||
        !text_parse_number(argv[2], CHANNELS, &count) ||
        !text_parse_number(argv[3], UINT16_MAX, &rounds)) {
        fprintf(stderr, "usage: bench-entrants PORT ENTRANTS ROUNDS\n");
        return 2;
    }
    self.port = (uint16_t)port;
    self.epoll = epoll_create1(0);
    if (self.epoll < 0 || sodium_init() < 0) return EXIT_FAILURE;
    cup.name = wire("cup");
    for (uint32_t i = 0; i < count; i++) enter(&self, i);
    puts("holding");
    fflush(stdout);
    if (getchar() == EOF) return EXIT_FAILURE;
    channel_send(self.channels, REQUEST(START_TOURNAMENT, start_tournament, &cup));
    channel_flush(self.channels);
    while (!is_over) {
        listen_a_while(&self);
        resign_when_due(&self);
    }
    printf("played %u games\n", games);
    fflush(stdout);
    while (getchar() != EOF) continue; /* So that no crowd hangs up while moves are timed. */
    return 0;
}
