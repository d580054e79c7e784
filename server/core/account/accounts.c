#include "accounts.h"

#include "glicko.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

struct account *account_find(struct core *core, const char *name) {
    char skeleton[TEXT_NAME_SIZE];
    text_name_skeleton(name, skeleton);
    struct account *account;
    HASH_FIND_STR(core->accounts->online, skeleton, account);
    return account;
}

struct account *account_at(const struct core *core, uint64_t place) {
    struct account **listed = (void *)core->accounts->listed.data;
    return place < core->stats.accounts ? listed[place] : NULL;
}

static void *copy_or_null(const void *data, size_t size) {
    return size ? memcpy(allocate(size), data, size) : NULL;
}

void account_set_blocked(struct account *account, const struct block_list *blocked) {
    free(account->blocked);
    account->blocked = copy_or_null(blocked->accounts, blocked->count * sizeof *blocked->accounts);
    account->blocked_count = (uint32_t)blocked->count;
}

void account_attach(struct core *core, struct session *session, const struct op_login *login) {
    struct account *account = account_find(core, login->name);
    if (!account) {
        account = allocate(sizeof *account);
        text_name_skeleton(login->name, account->skeleton);
        HASH_ADD_STR(core->accounts->online, skeleton, account);
        buffer_append(&core->accounts->listed, &account, sizeof account);
        account->place = (uint32_t)core->stats.accounts++;
    }
    account->person = (struct person){.account = login->account, .bot = login->bot};
    strncpy(account->person.name, login->name, TEXT_NAME_SIZE - 1);
    free(account->ratings);
    account->ratings = copy_or_null(login->ratings.data, login->ratings.size);
    account->rating_count = (uint32_t)(login->ratings.size / sizeof *account->ratings);
    account_set_blocked(account, &login->blocked);
    account->muted_until_s = login->muted_until_s;
    session->account = account;
    session->owner = (uint64_t)login->account;
    LL_PREPEND2(account->sessions, session, next_of_account);
}

void account_detach(struct core *core, struct session *session) {
    struct account *account = session->account;
    if (!account) return;
    session->account = NULL;
    LL_DELETE2(account->sessions, session, next_of_account);
    if (account->sessions) return;
    HASH_DEL(core->accounts->online, account);
    struct account **listed = (void *)core->accounts->listed.data;
    listed[account->place] = listed[--core->stats.accounts];
    listed[account->place]->place = account->place;
    core->accounts->listed.size -= sizeof account;
    free(account->blocked);
    free(account->ratings);
    free(account);
}

bool account_blocks(const struct account *blocker, int64_t other) {
    for (uint32_t i = 0; i < blocker->blocked_count; i++)
        if (blocker->blocked[i] == other) return true;
    return false;
}

bool accounts_block(const struct account *one, const struct account *other) {
    return account_blocks(one, other->person.account) || account_blocks(other, one->person.account);
}

static struct game_rating *find_rating(const struct account *account, const char *game) {
    for (uint32_t i = 0; i < account->rating_count; i++)
        if (strcmp(account->ratings[i].game, game) == 0) return &account->ratings[i];
    return NULL;
}

uint16_t account_rating(const struct account *account, const struct rules *rules) {
    const struct game_rating *found = find_rating(account, rules->name);
    return found ? found->rating : GLICKO_FIRST_RATING;
}

void account_set_rating(struct core *core, const char *name, const char *game, uint16_t rating) {
    struct account *account = account_find(core, name);
    struct game_rating *found = account ? find_rating(account, game) : NULL;
    if (account && !found && account->rating_count < BATCH_MAX_STANDINGS) {
        account->ratings = reallocate(account->ratings, ++account->rating_count * sizeof *found);
        found = &account->ratings[account->rating_count - 1];
        snprintf(found->game, sizeof found->game, "%s", game);
    }
    if (found) found->rating = rating;
}

/* No one else can have '#' in a name. */
struct person house_bot(enum ai_level level, int number) {
    struct person bot = {.account = -1 - (int)level - (number - 1) * AI_LEVEL_COUNT, .bot = true};
    snprintf(bot.name, sizeof bot.name, "bot-%s%s%.0d", ai_level_name(level), number > 1 ? "#" : "",
             number > 1 ? number % 10 : 0);
    return bot;
}

enum ai_level house_bot_level(int64_t account) {
    return (enum ai_level)((-1 - account) % AI_LEVEL_COUNT);
}

bool house_bot_has_name(const char *skeleton) {
    for (enum ai_level level = 0; level < AI_LEVEL_COUNT; level++) {
        char taken[TEXT_NAME_SIZE];
        struct person bot = house_bot(level, 1);
        text_name_skeleton(bot.name, taken);
        if (strcmp(taken, skeleton) == 0) return true;
    }
    return false;
}
