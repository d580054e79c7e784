/* A stored room that contradicts itself is refused, and harms nothing else. */
#include "stored.pb-c.h"
#include "story.h"

static struct arena arena;

/* A game of Graze between north and south, with no moves yet. */
static Meadow__StoredRoom *sound_room(void) {
    Meadow__StoredRoom *room = arena_message(&arena, &meadow__stored_room__descriptor);
    room->name = "Lawn";
    room->game = "graze";
    room->game_id = 1;
    room->phase = MEADOW__PHASE__PHASE_PLAYING;
    room->n_seats = room->n_players = 2;
    room->seats = arena_messages(&arena, &meadow__stored_seat__descriptor, 2);
    room->players = arena_messages(&arena, &meadow__stored_person__descriptor, 2);
    for (uint32_t i = 0; i < 2; i++) {
        room->players[i]->account = i + 1;
        room->seats[i]->person = room->players[i];
        room->seats[i]->player = i + 1;
    }
    return room;
}

static void assert_joining_gives(const Meadow__StoredRoom *room, const char *code) {
    struct batch batch = {0};
    batch_add(&batch, OP_CREATE_ROOM)->room.row =
        (struct room_row){.id = 1, .key = "lawn", .record = arena_encode(&arena, &room->base)};
    assert_int_equal(store_commit(rig.store, &batch), STORE_OK);
    batch_free(&batch);
    arena_free(&arena);
    send_join(north, "lawn", "", false);
    assert_answer(north, code);
}

STORY(a_sound_room_loads) {
    assert_joining_gives(sound_room(), "ok");
}

STORY(a_waiting_room_has_no_players_yet) {
    Meadow__StoredRoom *room = sound_room();
    room->phase = MEADOW__PHASE__PHASE_WAITING;
    assert_joining_gives(room, "damaged");
}

STORY(no_one_has_two_seats) {
    Meadow__StoredRoom *room = sound_room();
    room->players[1]->account = 1;
    assert_joining_gives(room, "damaged");
}

STORY(a_seat_belongs_to_someone) {
    Meadow__StoredRoom *room = sound_room();
    room->players[1]->account = 0;
    assert_joining_gives(room, "damaged");
}

STORY(the_turn_follows_from_the_moves) {
    Meadow__StoredRoom *room = sound_room();
    room->turn = 1;
    assert_joining_gives(room, "damaged");
}

STORY(a_room_has_the_name_that_it_is_stored_under) {
    Meadow__StoredRoom *room = sound_room();
    room->name = "yard";
    assert_joining_gives(room, "damaged");
}

STORY(a_game_has_an_id) {
    Meadow__StoredRoom *room = sound_room();
    room->game_id = 0;
    assert_joining_gives(room, "damaged");
}

STORY(a_game_that_this_server_lacks_is_refused) {
    Meadow__StoredRoom *room = sound_room();
    room->game = "chess";
    assert_joining_gives(room, "damaged");
}

STORY(a_phase_that_this_server_lacks_is_refused) {
    Meadow__StoredRoom *room = sound_room();
    room->phase = 3;
    assert_joining_gives(room, "damaged");
}

STORY(the_moves_keep_to_the_rules) {
    Meadow__StoredRoom *room = sound_room();
    room->n_moves = room->n_movers = 2;
    room->moves = (uint32_t[]){1, 1};
    room->movers = (uint32_t[]){1, 2};
    assert_joining_gives(room, "damaged");
}

int main(void) {
    const struct CMUnitTest stories[] = {
        TELL(a_sound_room_loads),
        TELL(a_waiting_room_has_no_players_yet),
        TELL(no_one_has_two_seats),
        TELL(a_seat_belongs_to_someone),
        TELL(the_turn_follows_from_the_moves),
        TELL(a_room_has_the_name_that_it_is_stored_under),
        TELL(a_game_has_an_id),
        TELL(a_game_that_this_server_lacks_is_refused),
        TELL(a_phase_that_this_server_lacks_is_refused),
        TELL(the_moves_keep_to_the_rules),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
