/* The accounts that have a session here, and the server's own bots, which have none. */
#ifndef MEADOW_ACCOUNTS_H
#define MEADOW_ACCOUNTS_H

#include "session.h"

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
    uint32_t rating_count, blocked_count;
    struct game_rating *ratings;
    int64_t *blocked;
    uint32_t place; /* In `listed`. */
    bool alone;     /* The lobby, on another node, has said that they have just one connection. */
    uint64_t moves; /* An allowance. */
    int64_t muted_until_s;
    struct session *sessions;
    UT_hash_handle hh;
};

struct accounts {
    struct account *online;     /* By skeleton. */
    struct buffer listed;       /* The same, as pointers, so that any page is found at once. */
    struct buffer address_bans; /* Of struct address_ban. */
};

/* NULL if offline. */
struct account *account_find(struct core *core, const char *name);
/* NULL past the last. */
struct account *account_at(const struct core *core, uint64_t place);
void account_attach(struct core *core, struct session *session, const struct op_login *login);
void account_detach(struct core *core, struct session *session);
void account_set_blocked(struct account *account, const struct block_list *blocked);
bool account_blocks(const struct account *blocker, int64_t other);
/* Whether either blocks the other. */
bool accounts_block(const struct account *one, const struct account *other);
uint16_t account_rating(const struct account *account, const struct rules *rules);
/* Does nothing for someone who is offline. */
void account_set_rating(struct core *core, const char *name, const char *game, uint16_t rating);

/* Those of one level in one room are numbered from 1, up to RULES_MAX_PLAYERS. */
struct person house_bot(enum ai_level level, int number);
enum ai_level house_bot_level(int64_t account);
bool house_bot_has_name(const char *skeleton);

#endif
