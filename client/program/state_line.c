#include "state_line.h"

#include "room.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* A built-in game's view is far the longest part, and the same for each seat, so the last is kept.
 */
static const char *grid_text(const meadow_room *room) {
    static char *text, *position;
    const meadow_board *board = meadow_room_board(room);
    uint32_t ply = meadow_board_ply(board);
    struct buffer now = {0};
    buffer_print(&now, "%s %u %s %s", meadow_room_game_id(room), ply,
                 ply ? meadow_board_move(board, ply - 1) : "", meadow_board_compact(board));
    if (!position || strcmp(position, (char *)now.data) != 0) {
        free(text);
        text = lib_json_line(room_grid_json(room));
    }
    free(position);
    position = (char *)now.data;
    return text;
}

void state_line_print(struct buffer *out, const meadow_room *room, uint32_t move_ms) {
    json_t *state = room_json_without_grid(room);
    if (move_ms)
        json_object_set_new(state, "clock",
                            json_pack("{si si sI}", "base_ms", 0, "increment_ms", 0, "move_ms",
                                      (json_int_t)move_ms));
    if (move_ms && meadow_room_phase(room) == MEADOW_PHASE_PLAYING)
        json_object_set_new(state, "move_left_ms", json_integer(move_ms));
    char *text = lib_json_line(state);
    buffer_append(out, text, strlen(text));
    free(text);
    if (!meadow_room_script(room)) {
        /* The two objects become one. */
        const char *fields = grid_text(room) + 1;
        out->data[out->size - 1] = ',';
        buffer_append(out, fields, strlen(fields));
    }
    buffer_append(out, "\n", 1);
}
