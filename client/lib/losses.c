#include "losses.h"

#include "home.h"
#include "support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIKELY_CAUSE "The server may have been restored from an older backup."

enum { NOTE_SIZE = 96 };

/* The room's game as far as its first `ply` moves. A Lua game has no digest, since its moves may be
 * secret or left out. */
static struct seen_game game_in(const struct mirror *mirror, uint32_t ply) {
    struct seen_game game = {.ply = mirror_ply(mirror), .over = mirror->reason[0]};
    memcpy(game.game_id, mirror->game_id, sizeof game.game_id);
    for (uint32_t i = 0; i < ply && i < game.ply && !mirror_script(mirror); i++) {
        char move[GAME_MOVE_SIZE];
        game.digest =
            lib_digest(game.digest, mirror_move_at(&mirror->board, mirror->given, i, move));
    }
    return game;
}

/* False if there is no home. The names come from the server, and must not lead out of it. */
static bool name_note(const char *room, const struct identity *identity,
                      char name[HOME_NOTE_NAME_SIZE]) {
    snprintf(name, HOME_NOTE_NAME_SIZE, "%s.%s.%s", identity->server_key, identity->name, room);
    return identity->home && !text_check_room(room, strlen(room)) &&
           !text_check_name(identity->name, strlen(identity->name));
}

static struct seen_game take_note(const char *room, const struct identity *identity) {
    struct seen_game seen = {0};
    char name[HOME_NOTE_NAME_SIZE], note[NOTE_SIZE], *rest = NULL;
    if (!name_note(room, identity, name) ||
        !home_take_note(identity->home, name, note, sizeof note))
        return seen;
    const char *ply = strtok_r(note, " ", &rest), *digest = strtok_r(NULL, " ", &rest);
    const char *game_id = strtok_r(NULL, " ", &rest);
    if (game_id && text_parse_number(ply, UINT32_MAX, &seen.ply) &&
        text_parse_number(digest, UINT32_MAX, &seen.digest))
        text_clean(seen.game_id, sizeof seen.game_id, game_id, strlen(game_id));
    return seen;
}

struct seen_game losses_recall(const meadow_room *room, const Meadow__State *state,
                               const struct identity *identity) {
    if (room->shown && (room->returning || state->epoch != room->mirror.epoch))
        return game_in(&room->mirror, UINT32_MAX);
    return !room->shown && room->seated ? take_note(room->name, identity) : (struct seen_game){0};
}

void losses_remember(const meadow_room *room, const struct identity *identity) {
    struct seen_game game =
        room->doubted.game_id[0] ? room->doubted : game_in(&room->mirror, UINT32_MAX);
    char name[HOME_NOTE_NAME_SIZE], note[NOTE_SIZE];
    if (!game.ply || game.over || !room->seated || !name_note(room->name, identity, name)) return;
    snprintf(note, sizeof note, "%" PRIu32 " %" PRIu32 " %s\n", game.ply, game.digest,
             game.game_id);
    home_leave_note(identity->home, name, note);
}

static const char *plural(uint32_t count) {
    return count == 1 ? "" : "s";
}

/* `now` is NULL if the game is gone. */
static void compare(meadow_room *room, const struct seen_game *seen, const struct seen_game *now) {
    char has[64], text[MEADOW_ERROR_SIZE];
    if (!now)
        snprintf(has, sizeof has, "no longer has it");
    else if (now->ply < seen->ply)
        snprintf(has, sizeof has, "now has %" PRIu32, now->ply);
    else if (now->digest != seen->digest)
        snprintf(has, sizeof has, "now has other moves");
    else if (seen->over && !now->over)
        snprintf(has, sizeof has, "now has no result");
    else
        return;
    lib_fail(text,
             "Part of a game is lost. In %s, game %s had %" PRIu32
             " move%s%s, but the server %s. " LIKELY_CAUSE,
             room->name, seen->game_id, seen->ply, plural(seen->ply),
             seen->over ? " and a result" : "", has);
    lib_set_text(&room->loss, text);
}

void losses_check_room(meadow_room *room, const struct seen_game *seen) {
    if (!seen->game_id[0]) return;
    if (strcmp(seen->game_id, room->mirror.game_id) == 0) {
        struct seen_game now = game_in(&room->mirror, seen->ply);
        compare(room, seen, &now);
        if (room->loss) room->turn_told = false;
    } else if (seen->ply && !room->doubted.game_id[0]) {
        /* It may have ended while the client was away. If so, it has a record. */
        room->doubted = *seen;
    }
}

void losses_check_record(meadow_room *room, const Meadow__GameRecord *record) {
    struct seen_game now = {.over = true};
    const Meadow__History *history = record ? record->history : NULL;
    bool scripted = record && record->script;
    now.ply = scripted ? record->plies : history ? (uint32_t)history->n_moves : 0;
    for (uint32_t i = 0; i < now.ply && i < room->doubted.ply && !scripted; i++)
        now.digest = lib_digest(now.digest, history->moves[i]);
    compare(room, &room->doubted, record ? &now : NULL);
}

static void word_absence(const char *what, const char *room, const struct seen_game *seen,
                         char text[MEADOW_ERROR_SIZE]) {
    lib_fail(text,
             "The server no longer has %s %s, where game %s had %" PRIu32
             " move%s. Either that ended while you were away, or the server was restored from an "
             "older backup and the game is lost.",
             what, room, seen->game_id, seen->ply, plural(seen->ply));
}

bool losses_explain_refusal(const meadow_room *room, const char *code,
                            char text[MEADOW_ERROR_SIZE]) {
    if (!room->shown) return false;
    bool no_room = strcmp(code, "no_such_room") == 0;
    struct seen_game seen = game_in(&room->mirror, 0);
    if (!no_room && (!seen.ply || strcmp(code, "not_seated") != 0)) return false;
    word_absence(no_room ? "the room" : "your seat in", room->name, &seen, text);
    return true;
}

bool losses_explain_missing_room(const char *room, const struct identity *identity,
                                 char text[MEADOW_ERROR_SIZE]) {
    struct seen_game seen = take_note(room, identity);
    if (seen.game_id[0]) word_absence("the room", room, &seen, text);
    return seen.game_id[0];
}
