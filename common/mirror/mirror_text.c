#include "mirror_message.h"
#include "mirror_output.h"

#include "ranks.h"
#include <inttypes.h>
#include <string.h>

enum { TALLY_LEADERS = 5 };

static void say_player(struct buffer *out, const struct mirror *mirror, int player) {
    const char *label =
        player < GAME_MAX_PLAYERS ? mirror_game(mirror)->player_labels[player] : NULL;
    buffer_print(out, "%s", mirror->players[player].name);
    if (label) buffer_print(out, " (%s)", label);
}

static void say_seat(struct buffer *out, const struct mirror *mirror, int seat) {
    if (mirror->seats[seat].player == GAME_NO_PLAYER)
        buffer_print(out, "%s", mirror->seats[seat].name);
    else
        say_player(out, mirror, mirror->seats[seat].player);
}

bool mirror_is_called_off(const char *reason) {
    return reason_ranks_no_one(reason);
}

static const char *joint(int index, int count) {
    return index == 0 ? "" : index + 1 < count ? ", " : " and ";
}

static int count_first(const struct mirror *mirror) {
    int count = 0;
    for (int player = 0; player < mirror->player_count; player++)
        count += mirror_rank(mirror, player) == 1;
    return count;
}

static void say_result(struct buffer *out, const struct mirror *mirror) {
    const struct game *game = mirror_game(mirror);
    char reason[MIRROR_WORD_SIZE];
    memcpy(reason, mirror->reason, sizeof reason);
    for (char *gap = reason; mirror_script(mirror) && (gap = strchr(gap, '_'));) *gap = ' ';
    int first = count_first(mirror);
    if (strcmp(mirror->reason, "illegal_move") == 0)
        snprintf(reason, sizeof reason, "moved illegally");
    bool gave_up = strcmp(reason, "resigned") == 0 || strcmp(reason, "abandoned") == 0 ||
                   strcmp(reason, "crashed") == 0 || strcmp(reason, "moved illegally") == 0;
    buffer_print(out, "Game over: ");
    if (mirror->winner != GAME_NO_PLAYER) {
        buffer_print(out, "%s wins", mirror->players[mirror->winner].name);
        if (!gave_up)
            buffer_print(out, " by %s.", reason);
        else if (mirror->player_count == 2)
            buffer_print(out, ", %s %s.", mirror->players[1 - mirror->winner].name, reason);
        else
            buffer_print(out, ", the others %s.", reason);
    } else if (first > 0 && first < mirror->player_count) {
        for (int player = 0, said = 0; player < mirror->player_count; player++)
            if (mirror_rank(mirror, player) == 1)
                buffer_print(out, "%s%s", joint(said++, first), mirror->players[player].name);
        buffer_print(out, " win by %s.", reason);
    } else if (!first && mirror_rank(mirror, 0)) {
        buffer_print(out, "%s loses by %s.",
                     mirror->player_count == 1 ? mirror->players[0].name : "everyone", reason);
    } else if (game->open_seats || (game == &mirror_unknown_game && !first) ||
               mirror_is_called_off(reason)) {
        buffer_print(out, "%s.", reason);
    } else if (strcmp(reason, "agreed") == 0) {
        buffer_print(out, "a draw was agreed.");
    } else {
        buffer_print(out, "a draw by %s.", reason);
    }
}

static void say_acting(struct buffer *out, const struct mirror *mirror) {
    int count = __builtin_popcount(mirror->acting);
    for (int seat = 0, said = 0; seat < mirror->seat_count; seat++) {
        if (!mirror_may_act(mirror, seat)) continue;
        buffer_print(out, "%s", joint(said++, count));
        say_seat(out, mirror, seat);
    }
}

static void say_status(struct buffer *out, const struct mirror *mirror) {
    if (mirror->phase == MEADOW__PHASE__PHASE_OVER) {
        say_result(out, mirror);
    } else if (mirror->acting) {
        say_acting(out, mirror);
        buffer_print(out, " to move.");
    } else if (mirror->board.state.ticking) {
        buffer_print(out, "The next round plays itself.");
    } else if (mirror->seats_wanted > mirror->seat_count + 1) {
        buffer_print(out, "%s for %d more players.", mirror->seeking ? "Looking" : "Waiting",
                     mirror->seats_wanted - mirror->seat_count);
    } else if (mirror->seeking) {
        buffer_print(out, "Looking for an opponent.");
    } else {
        buffer_print(out, "Waiting for %s.",
                     mirror->challenged[0] ? mirror->challenged : "a player");
    }
}

static void say_heading(struct buffer *out, const struct mirror *mirror) {
    const struct mirror_board *board = &mirror->board;
    const struct game *game = mirror_game(mirror);
    unsigned ply = mirror_ply(mirror);
    buffer_print(out, "%s in %s, game %s", mirror_game_title(mirror), mirror->room,
                 mirror->game_id);
    if (ply > 0) buffer_print(out, ", %s %u", game->tick ? "round" : "move", ply);
    int mover = ply > 0 ? mirror_mover_at(board, mirror->given, ply - 1) : GAME_NO_PLAYER;
    if (mover != GAME_NO_PLAYER) {
        char buffer[GAME_MOVE_SIZE];
        const char *name =
            board->game->name_move ? board->game->name_move(board->state.last) : NULL;
        const char *move = mirror_move_at(board, mirror->given, ply - 1, buffer);
        buffer_print(out, ": %s played %s", mirror->players[mover].name,
                     strcmp(move, "?") == 0 ? "in secret" : move);
        if (name) buffer_print(out, " (%s)", name);
    }
    buffer_print(out, "\n");
    if (ply > 0 && mover == GAME_NO_PLAYER && game->tick_notice)
        buffer_print(out, "%s\n", game->tick_notice);
}

static void say_given_board(struct buffer *out, const Meadow__State *given) {
    buffer_print(out, "This version cannot draw the board. The server gives it as:\n%s",
                 given->board);
    for (size_t i = 0; i < given->n_legal; i++)
        buffer_print(out, "%s %s", i ? "" : "\nLegal moves:", given->legal[i]);
    buffer_print(out, "\n");
}

static void say_ranks(struct buffer *out, const struct mirror *mirror) {
    int said = 0;
    for (uint32_t rank = 1; rank <= MIRROR_MAX_PLAYERS; rank++)
        for (int player = 0; player < mirror->player_count; player++)
            if (mirror_rank(mirror, player) == rank)
                buffer_print(out, "%s%" PRIu32 ". %s", said++ ? ", " : "Ranks: ", rank,
                             mirror->players[player].name);
    if (said) buffer_print(out, "\n");
}

static void say_hex(struct buffer *out, const char *title, ProtobufCBinaryData bytes) {
    char hex[MESSAGE_HEX_SIZE];
    if (bytes.len) buffer_print(out, "%s: %s\n", title, message_hex(bytes, hex));
}

static void say_scripted_game(struct buffer *out, const struct mirror *mirror) {
    const Meadow__State *given = mirror->given;
    for (size_t line = given->n_log - mirror->new_log_lines; line < given->n_log; line++) {
        /* The star keeps a game's words from passing for chat or for ours. */
        buffer_print(out, "* ");
        scripted_state_print_line(out, given, line);
        buffer_print(out, "\n");
    }
    scripted_state_print_view(out, given);
    if (given->ply == 0 || given->result) say_hex(out, "Seed's hash", given->script->seed_hash);
    if (given->result) say_hex(out, "Seed", given->result->seed);
    for (int player = 0; player < mirror->player_count; player++)
        if (*mirror_forfeit(mirror, player))
            buffer_print(out, "%s is out (%s)%s.\n", mirror->players[player].name,
                         mirror_forfeit(mirror, player),
                         given->result ? "" : ", and a bot plays the seat");
    if (mirror->player_count > 2) say_ranks(out, mirror);
}

static void say_scores(struct buffer *out, const struct mirror *mirror) {
    if (mirror->player_count == 0) return;
    for (int player = 0; player < mirror->player_count; player++) {
        buffer_print(out, player ? ", " : "Score: ");
        say_player(out, mirror, player);
        buffer_print(out, " %" PRId32, mirror->players[player].score);
    }
    buffer_print(out, "\n");
}

/* Rounded up, so that 0:00 means that time has run out. */
static void say_time(struct buffer *out, uint64_t left_ms) {
    uint64_t seconds = (left_ms + 999) / 1000;
    buffer_print(out, "%" PRIu64 ":%02" PRIu64, seconds / 60, seconds % 60);
}

static void say_clocks(struct buffer *out, const struct mirror *mirror, uint64_t elapsed_ms) {
    if (!mirror->timed || mirror->seat_count == 0) return;
    for (int seat = 0; seat < mirror->seat_count; seat++) {
        buffer_print(out, "%s%s ", seat ? ", " : "Clocks: ", mirror->seats[seat].name);
        say_time(out, mirror_seat_clock_ms(mirror, seat, elapsed_ms));
    }
    buffer_print(out, "\n");
}

static void say_move_time(struct buffer *out, const struct mirror *mirror, uint64_t elapsed_ms) {
    int64_t left_ms = mirror_move_left_ms(mirror, elapsed_ms);
    if (left_ms < 0) return;
    buffer_print(out, "%s has ", mirror->seats[mirror->turn].name);
    say_time(out, (uint64_t)left_ms);
    buffer_print(out, " for this move.\n");
}

static void say_counts(struct buffer *out, Meadow__Count *const *counts, size_t count) {
    for (size_t i = 0; i < count && i < TALLY_LEADERS; i++) {
        char name[TEXT_NAME_SIZE];
        text_clean(name, sizeof name, counts[i]->name, strlen(counts[i]->name));
        buffer_print(out, "%s%s %" PRIu64, i ? ", " : "; ", name, counts[i]->count);
    }
}

static void say_tally(struct buffer *out, const Meadow__Tally *tally) {
    if (!tally || tally->seasons == 0) return;
    buffer_print(out, "Tally: %" PRIu32 " season%s", tally->seasons,
                 tally->seasons == 1 ? "" : "s");
    say_counts(out, tally->kinds, tally->n_kinds);
    say_counts(out, tally->players, tally->n_players);
    buffer_print(out, "\n");
}

static void say_seat_notes(struct buffer *out, const struct mirror *mirror) {
    bool over = mirror->phase == MEADOW__PHASE__PHASE_OVER;
    for (const struct mirror_seat *seat = mirror->seats; seat < mirror->seats + mirror->seat_count;
         seat++) {
        if (!over && !seat->connected) buffer_print(out, "%s is away.\n", seat->name);
        if (!over && seat->offers_draw) buffer_print(out, "%s offers a draw.\n", seat->name);
        if (over && seat->rating_change)
            buffer_print(out, "%s's rating changes by %+" PRId32 ".\n", seat->name,
                         seat->rating_change);
        if (over && seat->wants_again) buffer_print(out, "%s wants to play again.\n", seat->name);
    }
}

char *mirror_text(const struct mirror *mirror, uint64_t elapsed_ms) {
    struct buffer out = {0};
    char board[GAME_TEXT_SIZE];
    mirror->board.game->text(&mirror->board.state, board);
    say_heading(&out, mirror);
    buffer_print(&out, "%s", board);
    if (mirror_script(mirror)) {
        say_scripted_game(&out, mirror);
    } else {
        if (!mirror_has_rules(&mirror->board)) say_given_board(&out, mirror->given);
        say_scores(&out, mirror);
    }
    say_clocks(&out, mirror, elapsed_ms);
    say_move_time(&out, mirror, elapsed_ms);
    say_tally(&out, mirror->tally);
    say_seat_notes(&out, mirror);
    say_status(&out, mirror);
    buffer_print(&out, "\n");
    return (char *)out.data;
}

char *mirror_status(const struct mirror *mirror) {
    struct buffer out = {0};
    say_status(&out, mirror);
    return (char *)out.data;
}
