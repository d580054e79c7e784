/* A session is one client's conversation with the core. A member is a session's place in one room.
 */
#ifndef MEADOW_SESSION_H
#define MEADOW_SESSION_H

#include "core.h"

#include <uthash.h>

struct person {
    int64_t account; /* Below 0 for the server's bots, and 0 for no one. */
    char name[TEXT_NAME_SIZE];
    bool bot;
};

/* Someone who is online. */
struct account {
    struct person person;
    char skeleton[TEXT_NAME_SIZE];
    uint16_t ratings[GAME_MAX_GAMES];
    uint32_t blocked_count;
    int64_t *blocked;
    uint64_t chats, challenges; /* Allowances. */
    int64_t muted_until_s;
    struct session *sessions;
    UT_hash_handle hh;
};

struct session {
    struct outlet outlet;
    struct member *members;
    struct account *account; /* NULL for a guest. */
    enum session_kind kind;
    uint64_t requests; /* An allowance. */
    uint32_t refused_in_a_row, member_count, crowd;
    bool identified, greeted, closed;
    /* Requests are answered in order. While one waits for the store, it is first in `parked`. */
    bool waiting;
    uint32_t parked_count, forward_to;
    void *travel; /* For the neighbours' use. */
    struct buffer parked;
    struct room *awaited;
    struct session *prev, *next, *next_of_account, *prev_waiter, *next_waiter;
    struct peer peer;
    uint8_t key[BATCH_KEY_BYTES];
};

struct member {
    struct session *session;
    struct room *room;
    struct member *next_of_session, *prev, *next;
    struct reader reader;
    bool shown; /* Its first State has been released. */
};

/* Says why, if `code` is not NULL, and closes the link once that is sent. */
void session_dismiss(struct core *core, struct session *session, const char *code,
                     const char *message, bool come_back);
struct member *session_member(const struct session *session, const struct room *room);

/* online.c */

/* NULL if offline. */
struct account *account_find(struct core *core, const char *name);
void account_attach(struct core *core, struct session *session, const struct op_login *login);
void account_detach(struct core *core, struct session *session);
void account_set_blocked(struct account *account, const struct block_list *blocked);
bool accounts_block(const struct account *one, const struct account *other);
uint16_t account_rating(const struct account *account, const struct game *game);

#endif
