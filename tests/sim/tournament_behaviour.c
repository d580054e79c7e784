/* One tournament at a time is the talk of the crowd. */
#include "simulation.h"

static void create(struct simulation *sim, struct client *client) {
    Meadow__Option storage = MEADOW__OPTION__INIT, *option = &storage;
    Meadow__Play terms = MEADOW__PLAY__INIT;
    terms.options = &option;
    behaviour_choose_game(sim, &terms, true);
    terms.players = 2;
    terms.ticket = ++sim->last_ticket;
    terms.rated = one_in(sim, 2);
    terms.is_private = one_in(sim, 4);
    terms.clock = MESSAGE(Clock, clock, .move_ms = 1500);
    char name[TEXT_ROOM_SIZE];
    snprintf(name, sizeof name, "cup%u", (unsigned)terms.ticket);
    bool swiss = one_in(sim, 2);
    SEND(client, CREATE_TOURNAMENT, CreateTournament, create_tournament, .name = wire_text(name),
         .format = wire_text(swiss ? "swiss" : "round-robin"),
         .rounds = simulation_below(sim, swiss ? 5 : 2), .terms = &terms);
}

static void organise(struct simulation *sim, struct client *client, Meadow__TournamentRef *ref) {
    ProtobufCBinaryData name = wire_text(PEOPLE[simulation_below(sim, SIMULATION_PEOPLE)]);
    uint32_t pairing = simulation_below(sim, 8), outcome = simulation_below(sim, 5);
    uint32_t roll = simulation_below(sim, 20);
    if (roll == 0)
        client_send(client, MEADOW__REQUEST__KIND_CANCEL_TOURNAMENT, ref);
    else if (roll < 3)
        SEND(client, REMOVE_ENTRANT, RemoveEntrant, remove_entrant, .tournament = ref,
             .name = name);
    else if (roll < 8)
        SEND(client, CORRECT_RESULT, CorrectResult, correct_result, .tournament = ref,
             .pairing = pairing, .outcome = (Meadow__Outcome)outcome);
    else
        client_send(client, MEADOW__REQUEST__KIND_START_TOURNAMENT, ref);
}

void tournament_behaviour_act(struct simulation *sim, struct client *client) {
    const struct talked_of *talk = &sim->tournament;
    Meadow__TournamentRef *ref =
        MESSAGE(TournamentRef, tournament_ref, .name = wire_text(talk->name),
                .secret = wire_text(talk->secret));
    uint32_t roll = simulation_below(sim, 100);
    if (!*talk->name || roll == 0)
        create(sim, client);
    else if (strcmp(talk->organiser, client->name) == 0 && roll < 70)
        organise(sim, client, ref);
    else if (roll < 80)
        client_send(client, MEADOW__REQUEST__KIND_ENTER_TOURNAMENT, ref);
    else if (roll < 85)
        client_send(client, MEADOW__REQUEST__KIND_LEAVE_TOURNAMENT, ref);
    else if (roll < 90)
        client_send(client, MEADOW__REQUEST__KIND_UNFOLLOW_TOURNAMENT, ref);
    else
        SEND(client, GET_TOURNAMENT, GetTournament, get_tournament, .tournament = ref,
             .part = (Meadow__GetTournament__Part)(roll % 3));
}

void tournament_behaviour_hear(struct simulation *sim, struct client *client,
                               const Meadow__Tournament *news) {
    struct talked_of *talk = &sim->tournament;
    if (news->phase == MEADOW__PHASE__PHASE_OVER && strcmp(talk->name, news->name) == 0)
        *talk->name = '\0';
    if (news->phase == MEADOW__PHASE__PHASE_WAITING && (!*talk->name || !news->entrants)) {
        snprintf(talk->name, sizeof talk->name, "%s", news->name);
        snprintf(talk->secret, sizeof talk->secret, "%s", news->secret);
        snprintf(talk->organiser, sizeof talk->organiser, "%s", news->organiser);
    }
    if (*news->room && !client_view(client, news->room) && !one_in(sim, 10))
        send_join(client, news->room, "", true);
}
