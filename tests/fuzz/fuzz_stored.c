/* A damaged database. The input is a StoredRoom and then, after the word TAIL, a row of the
 * journal. The server must refuse the room, or else play on in it soundly. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memmem.
#include "fuzz.h"
#include "journal.h"
#include "sim_client.h"

enum { ROOM_ID = 1, ROUNDS = 3 };

static void plant(struct rig *rig, struct bytes record, struct bytes journal) {
    struct batch batch = {.journal_end = 1};
    batch_add(&batch, OP_CREATE_ROOM)->room = (struct op_room){
        .row = {.id = ROOM_ID, .key = "lawn", .record = record}, .listed = true, .awake = true};
    for (size_t at = 0; at + JOURNAL_ENTRY_BYTES <= journal.size; at += JOURNAL_ENTRY_BYTES) {
        struct journal_entry entry = journal_read(journal.data + at);
        entry.room_id = ROOM_ID;
        journal_append(&batch.journal, &entry);
    }
    enum store_status status = store_commit(rig->store, &batch);
    assert(status == STORE_OK);
    batch_free(&batch);
}

static void play_on(struct client *client) {
    const struct view *view = client_view(client, "lawn");
    if (!view) return;
    const struct mirror_board *board = &view->mirror.board;
    game_move legal[GAME_MAX_LEGAL];
    char move[GAME_MOVE_SIZE] = "";
    if (game_legal(board->game, &board->state, legal))
        game_format_move(board->game, legal[0], move);
    send_move(client, view, move);
    send_about_game(client, view, MEADOW__REQUEST__KIND_AGAIN);
    rig_wait(client->rig, 100);
    if (client->rig->thought_count) rig_finish_thought(client->rig, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct rig rig;
    uint8_t *start = (uint8_t *)data, *mark = memmem(data, size, "TAIL", 4);
    rig_open(&rig, 0);
    rig_crash(&rig);
    plant(&rig, (struct bytes){start, mark ? (size_t)(mark - start) : size},
          mark ? (struct bytes){mark + 4, size - (size_t)(mark + 4 - start)} : (struct bytes){0});
    rig_start(&rig);
    struct client *pair[] = {client_add(&rig, "north", 1), client_add(&rig, "south", 2)};
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        client_connect(pair[i]);
        send_hello(pair[i], "");
        SEND(pair[i], LIST_ROOMS, ListRooms, list_rooms, .with_states = true);
        send_join(pair[i], "lawn", "", false);
        rig_settle(&rig);
    }
    for (size_t turn = 0; turn < ROUNDS * COUNT_OF(pair); turn++) play_on(pair[turn % 2]);
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        const struct view *view = client_view(pair[i], "lawn");
        if (view) send_about_game(pair[i], view, MEADOW__REQUEST__KIND_LEAVE);
        rig_settle(&rig);
    }
    rig_close(&rig);
    return 0;
}
