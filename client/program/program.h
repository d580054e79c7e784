/* A program that plays one game. It reads the `state` and `your_turn` lines of `meadow --json`, and
 * answers each `your_turn` with a move. This is no sandbox: it guards against mistakes only.
 *
 * Show it each change of the room, and ask when it is its turn. Then call program_step, and
 * program_wait, until it has answered or failed. The caller must ignore SIGPIPE. */
#ifndef MEADOW_PROGRAM_H
#define MEADOW_PROGRAM_H

#include "keeper.h"
#include "meadow.h"

enum {
    PROGRAM_MIN_MEMORY_MIB = 16,
    PROGRAM_DEFAULT_MEMORY_MIB = 1024,
    PROGRAM_MAX_MEMORY_MIB = 1 << 20,
    PROGRAM_MAX_CLIENTS = 2,
};

struct program_terms {
    struct keeper_orders orders;
    /* A limit that the room does not have, or 0. It leaves out time spent waiting for a core. With
     * one, the program is also paused from each answer to its next turn. */
    uint32_t move_ms;
    uint32_t start_ms; /* Added for its first move. */
};

enum program_status { PROGRAM_IDLE, PROGRAM_THINKING, PROGRAM_ANSWERED, PROGRAM_FAILED };

/* NULL if this process lacks the means. A program that cannot start fails when it is first asked.
 */
struct program *program_start(const struct program_terms *terms, char error[MEADOW_ERROR_SIZE]);
/* Returns once nothing of it is left. Takes NULL. */
void program_stop(struct program *program);

/* Passes on only what is news of the game. */
void program_show(struct program *program, const meadow_room *room);
/* Not while it is thinking. */
void program_ask(struct program *program, const meadow_room *room);
/* Never waits. It gives PROGRAM_ANSWERED once for each question, and PROGRAM_FAILED for good. */
enum program_status program_step(struct program *program);
/* Waits at most `timeout_ms`, or -1, until the program or a client may have something new. Take the
 * clients' events before and after. `program` may be NULL. */
void program_wait(const struct program *program, meadow_client *const clients[], size_t count,
                  int timeout_ms);

/* Its last answer, cleaned. */
const char *program_move(const struct program *program);
/* Takes the server's refusal of that move. If the program is to blame, it fails and this is true.
 */
bool program_take_refusal(struct program *program, const meadow_event *reply);
/* After it has failed, these are what meadow_forfeit takes. */
const char *program_cause(const struct program *program);
const char *program_detail(const struct program *program);

#endif
