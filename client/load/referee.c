#include "referee.h"

#include "buffer.h"

#include <stdlib.h>

struct true_game {
    struct true_game *next;
    uint64_t id;
    struct course_point reached;
    size_t witnesses;
    uint32_t moves[GAME_MAX_PLIES]; /* Hashed. */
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
    referee->sent[sender] =
        (struct sent_move){witness->seen.game, witness->seen.ply, referee_hash(move)};
}

static bool was_sent(const struct referee *referee, uint64_t game, uint32_t ply, uint64_t move) {
    for (const struct sent_move *sent = referee->sent; sent < referee->sent + REFEREE_SEATS; sent++)
        if (sent->game == game && sent->ply == ply && sent->move == move) return true;
    return false;
}

static const char *note_move(struct referee *referee, struct true_game *game, uint32_t ply,
                             uint64_t move) {
    if (ply < game->reached.ply)
        return game->moves[ply] == (uint32_t)move ? NULL : "a move that was seen has been replaced";
    if (game->reached.over) return "a game that had ended has a further move";
    bool by_player = move != referee_hash("");
    if (by_player && referee->strict && !was_sent(referee, game->reached.game, ply, move))
        return "a move was played that no one sent at that ply: it is repeated or out of order";
    game->moves[game->reached.ply++] = (uint32_t)move;
    referee->moves += by_player;
    return NULL;
}

const char *referee_note_acknowledged(struct referee *referee, size_t sender) {
    const struct sent_move *sent = &referee->sent[sender];
    struct true_game *game = referee->oldest;
    while (game && game->reached.game != sent->game) game = game->next;
    return game ? note_move(referee, game, sent->ply, sent->move) : NULL;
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
        fault = note_move(referee, game, ply, referee_hash(meadow_board_move(sighting.board, ply)));
    if (!fault && now.over && now.ply < game->reached.ply)
        return "a game ended without a move that was seen in it";
    game->reached.over |= now.over;
    return fault;
}
