#include "mover.h"

#include "program.h"
#include "random.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Ahead of the game, so that the room's clock is not charged for it. */
static void start_program(struct mover *mover) {
    char error[MEADOW_ERROR_SIZE];
    struct program_terms terms = {
        .orders = {mover->command, .shares_stderr = true, .memory_mib = mover->memory_mib}};
    if (mover->program || (mover->program = program_start(&terms, error))) return;
    cli_complain(mover->cli, "%s", error);
    exit(EXIT_FAILURE);
}

void mover_close(struct mover *mover) {
    program_stop(mover->program);
    mover->program = NULL;
    mover->room = NULL;
    mover->is_due = mover->is_asked = mover->has_forfeited = false;
}

static void take_state(struct mover *mover, const meadow_room *room) {
    enum meadow_phase phase = meadow_room_phase(room);
    bool same_game = strcmp(mover->game_id, meadow_room_game_id(room)) == 0;
    if (phase == MEADOW_PHASE_PLAYING) {
        if (mover->room && !same_game) mover_close(mover);
        mover->room = room;
        snprintf(mover->game_id, sizeof mover->game_id, "%s", meadow_room_game_id(room));
        if (mover->command) start_program(mover);
    }
    if (room != mover->room) return;
    if (mover->program && (same_game || phase == MEADOW_PHASE_PLAYING))
        program_show(mover->program, room);
    if (phase != MEADOW_PHASE_PLAYING) mover_close(mover);
}

static void take_turn(struct mover *mover) {
    mover->is_due = mover->command;
    if (mover->command) return;
    const char *move = meadow_board_suggest(meadow_room_board(mover->room), mover->level,
                                            random_next(&mover->random));
    if (move) mover->request = meadow_move(mover->client, mover->room, move);
}

static void forfeit(struct mover *mover) {
    const char *cause = program_cause(mover->program), *detail = program_detail(mover->program);
    if (!mover->has_forfeited)
        cli_complain(mover->cli, "the program forfeits, %s: %s", cause, detail);
    mover->has_forfeited = true;
    mover->request = meadow_forfeit(mover->client, mover->room, cause, detail);
}

void mover_take_event(struct mover *mover, const meadow_event *event) {
    enum meadow_event_type type = meadow_event_type(event);
    const meadow_room *room = meadow_event_room(event);
    if (type == MEADOW_EVENT_STATE || type == MEADOW_EVENT_MOVED) take_state(mover, room);
    if (!mover->room) return;
    if (type == MEADOW_EVENT_YOUR_TURN && room == mover->room) take_turn(mover);
    if (type == MEADOW_EVENT_LEFT && room == mover->room) mover_close(mover);
    if (meadow_event_request(event) == mover->request && type == MEADOW_EVENT_REPLY &&
        meadow_event_code(event) && mover->program && program_take_refusal(mover->program, event))
        forfeit(mover);
}

void mover_retry(struct mover *mover) {
    if (mover->room && meadow_room_is_my_turn(mover->room)) take_turn(mover);
}

/* An answer is dropped if its question has been overtaken by another, or the turn has passed. The
 * next question waits for the turn, since out of turn the legal moves are another's, or none. */
static void run_program(struct mover *mover) {
    start_program(mover);
    while (mover->is_asked || (mover->is_due && meadow_room_is_my_turn(mover->room))) {
        if (!mover->is_asked) {
            program_ask(mover->program, mover->room);
            mover->is_due = false;
        }
        enum program_status status = program_step(mover->program);
        mover->is_asked = status == PROGRAM_THINKING;
        if (mover->is_asked) return;
        if (status == PROGRAM_FAILED)
            forfeit(mover);
        else if (!meadow_room_is_my_turn(mover->room))
            mover->is_due = true;
        else if (!mover->is_due)
            mover->request = meadow_move(mover->client, mover->room, program_move(mover->program));
    }
}

const meadow_event *mover_wait(struct mover *mover, int timeout_ms) {
    if (!mover->command) return meadow_wait(mover->client, timeout_ms);
    for (int64_t deadline_ms = lib_now_ms() + timeout_ms;;) {
        const meadow_event *event = meadow_next(mover->client);
        if (event) return event;
        run_program(mover);
        int64_t left_ms = timeout_ms < 0 ? -1 : deadline_ms - lib_now_ms();
        if (timeout_ms >= 0 && left_ms <= 0) return NULL;
        if ((event = meadow_next(mover->client))) return event;
        program_wait(mover->program, &mover->client, 1, (int)left_ms);
    }
}
