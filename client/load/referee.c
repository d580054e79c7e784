#include "referee.h"

#include "buffer.h"

#include <stdlib.h>
#include <string.h>

/* Of a Lua game's move, a sighting may lack the text or both parts. Those are 0 and nobody. */
struct true_move {
    uint32_t hash;
    int mover;
};

struct true_game {
    struct true_game *next;
    uint64_t id;
    struct course_point reached;
    size_t witnesses;
    struct buffer moves; /* Of struct true_move. */
};

uint64_t referee_hash(const char *text) {
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a */
    for (; *text; text++) hash = (hash ^ (uint8_t)*text) * 0x100000001b3U;
    return hash;
}

static struct true_game *add_game(struct referee *referee, uint64_t id) {
    struct true_game *game = allocate(sizeof *game);
    game->id = id;
    game->reached.game = referee->newest ? referee->newest->reached.game + 1 : 0;
    *(referee->newest ? &referee->newest->next : &referee->oldest) = game;
    return referee->newest = game;
}

static void drop_oldest(struct referee *referee) {
    struct true_game *oldest = referee->oldest;
    referee->oldest = oldest->next;
    buffer_free(&oldest->moves);
    free(oldest);
}

void referee_admit(struct referee *referee, struct witness *witness) {
    /* Game 0 stands for the time before any was seen. */
    if (!referee->newest) add_game(referee, 0)->reached.over = true;
    *witness = (struct witness){.game = referee->newest};
    witness->game->witnesses++;
}

void referee_free(struct referee *referee) {
    while (referee->oldest) drop_oldest(referee);
}

static bool is_before(struct course_point a, struct course_point b) {
    if (a.game != b.game) return a.game < b.game;
    return a.ply != b.ply ? a.ply < b.ply : a.over < b.over;
}

void referee_expect_all(const struct referee *referee, struct witness *witness) {
    witness->owed = referee->newest->reached;
}

bool referee_is_caught_up(const struct referee *referee, const struct witness *witness) {
    return !is_before(witness->seen, referee->newest->reached);
}

void referee_note_sent(struct referee *referee, const struct witness *witness, size_t sender,
                       const char *move) {
    referee->sent[sender] = (struct sent_move){
        .game = witness->seen.game, .ply = witness->seen.ply, .move = referee_hash(move)};
}

void referee_note_sent_as(struct referee *referee, const struct witness *witness, size_t sender,
                          int player, const char *move) {
    referee_note_sent(referee, witness, sender, move);
    referee->sent[sender].scripted = referee->sent[sender].awaited = true;
    referee->sent[sender].player = player;
}

static const char *const replaced = "a move that was seen has been replaced";
static const char *const after_the_end = "a game that had ended has a further move";
static const char *const never_sent =
    "a move was played that no one sent at that ply: it is repeated or out of order";

static struct true_move *move_at(const struct true_game *game, uint32_t ply) {
    return (struct true_move *)game->moves.data + ply;
}

static void add_move(struct true_game *game, struct true_move move) {
    buffer_append(&game->moves, &move, sizeof move);
    game->reached.ply++;
}

static bool was_sent(const struct referee *referee, uint64_t game, uint32_t ply, uint64_t move) {
    for (const struct sent_move *sent = referee->sent; sent < referee->sent + REFEREE_SEATS; sent++)
        if (sent->game == game && sent->ply == ply && sent->move == move) return true;
    return false;
}

static const char *note_move(struct referee *referee, struct true_game *game, uint32_t ply,
                             uint64_t move) {
    if (ply < game->reached.ply)
        return move_at(game, ply)->hash == (uint32_t)move ? NULL : replaced;
    if (game->reached.over) return after_the_end;
    bool by_player = move != referee_hash("");
    if (by_player && referee->strict && !was_sent(referee, game->reached.game, ply, move))
        return never_sent;
    add_move(game, (struct true_move){.hash = (uint32_t)move});
    referee->moves += by_player;
    return NULL;
}

/* Fills in what `known` lacks. False if the two differ. */
static bool merge(struct true_move *known, struct true_move seen) {
    if (!known->hash) known->hash = seen.hash;
    if (known->mover == MEADOW_NOBODY) known->mover = seen.mover;
    return (!seen.hash || seen.hash == known->hash) &&
           (seen.mover == MEADOW_NOBODY || seen.mover == known->mover);
}

/* Returns whether the move answers one that was awaited. With no mover, it could be any of them. */
static bool take_awaited(struct referee *referee, uint64_t game, uint32_t ply,
                         struct true_move *move) {
    for (struct sent_move *sent = referee->sent; sent < referee->sent + REFEREE_SEATS; sent++) {
        if (!sent->awaited || sent->game != game || sent->ply > ply) continue;
        if (move->mover == MEADOW_NOBODY) sent->maybe_seen = true;
        if (move->mover != sent->player) continue;
        if (!merge(move, (struct true_move){(uint32_t)sent->move, sent->player})) return false;
        sent->awaited = false;
        return true;
    }
    return move->mover == MEADOW_NOBODY;
}

static const char *note_scripted_move(struct referee *referee, struct true_game *game, uint32_t ply,
                                      const struct sighting *sighting) {
    const char *text = meadow_board_move(sighting->board, ply);
    struct true_move move = {*text && strcmp(text, "?") != 0 ? (uint32_t)referee_hash(text) : 0,
                             meadow_board_mover(sighting->board, ply)};
    if (ply < game->reached.ply) return merge(move_at(game, ply), move) ? NULL : replaced;
    if (game->reached.over) return after_the_end;
    bool by_bot = move.mover != MEADOW_NOBODY && sighting->forfeits >> move.mover & 1;
    if (!take_awaited(referee, game->reached.game, ply, &move) && referee->strict && !by_bot)
        return never_sent;
    add_move(game, move);
    referee->moves += !by_bot;
    return NULL;
}

const char *referee_note_acknowledged(struct referee *referee, size_t sender) {
    const struct sent_move *sent = &referee->sent[sender];
    /* A move's effects come before its reply, so its sender has seen it by now. */
    if (sent->scripted)
        return sent->awaited && !sent->maybe_seen
                   ? "a move that was acknowledged is not in the game"
                   : NULL;
    struct true_game *game = referee->oldest;
    while (game && game->reached.game != sent->game) game = game->next;
    return game ? note_move(referee, game, sent->ply, sent->move) : NULL;
}

const char *referee_note_refused(struct referee *referee, size_t sender) {
    struct sent_move *sent = &referee->sent[sender];
    bool played = sent->scripted && !sent->awaited;
    sent->awaited = false;
    return played ? "a move that was played has been refused" : NULL;
}

static const char *find_game(struct referee *referee, struct witness *witness, uint64_t id) {
    const char *fault = NULL;
    struct true_game *game = witness->game;
    game->witnesses--;
    while (game && game->id != id) game = game->next;
    if (!game && referee->strict && !referee->newest->reached.over)
        fault = "a game was lost: another took its place before it ended";
    if (!game) game = add_game(referee, id);
    witness->game = game;
    game->witnesses++;
    while (referee->oldest != game && referee->oldest->witnesses == 0) drop_oldest(referee);
    return fault;
}

const char *referee_check(struct referee *referee, struct witness *witness,
                          struct sighting sighting) {
    const char *fault = find_game(referee, witness, referee_hash(sighting.game_id));
    struct true_game *game = witness->game;
    struct course_point before = witness->seen;
    struct course_point now = {game->reached.game, meadow_board_ply(sighting.board), sighting.over};
    witness->seen = now;
    if (fault) return fault;
    if (is_before(now, before) || is_before(now, witness->owed))
        return "a move or a result that was seen has been lost";
    if (!sighting.snapshot && (now.game != before.game || now.ply != before.ply + 1))
        return "a move was repeated or out of order";
    for (uint32_t ply = sighting.snapshot ? 0 : before.ply; ply < now.ply && !fault; ply++)
        fault = sighting.scripted ? note_scripted_move(referee, game, ply, &sighting)
                                  : note_move(referee, game, ply,
                                              referee_hash(meadow_board_move(sighting.board, ply)));
    if (!fault && now.over && now.ply < game->reached.ply)
        return "a game ended without a move that was seen in it";
    game->reached.over |= now.over;
    return fault;
}
