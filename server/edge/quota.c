#include "quota.h"

#include "buffer.h"

#include <netinet/in.h>

struct quota *quota_enter(struct quotas *quotas, const uint8_t address[16],
                          size_t max_connections) {
    struct in6_addr prefix;
    memcpy(&prefix, address, sizeof prefix);
    if (!IN6_IS_ADDR_V4MAPPED(&prefix)) memset(prefix.s6_addr + 8, 0, 8);
    struct quota *quota;
    HASH_FIND(hh, quotas->table, &prefix, sizeof prefix, quota);
    if (!quota) {
        quota = allocate(sizeof *quota);
        memcpy(quota->prefix, &prefix, sizeof prefix);
        HASH_ADD(hh, quotas->table, prefix, sizeof prefix, quota);
    } else if (quota->connections >= max_connections) {
        return NULL;
    }
    quota->connections++;
    return quota;
}

static void forget_if_idle(struct quotas *quotas, struct quota *quota, uint64_t now_ms) {
    if (quota->connections || quota->allowance / 1000 >= now_ms) return;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it takes uthash's head to have a predecessor. */
    HASH_DEL(quotas->table, quota);
    free(quota);
}

void quota_leave(struct quotas *quotas, struct quota *quota, uint64_t now_ms) {
    quota->connections--;
    forget_if_idle(quotas, quota,
                   HASH_COUNT(quotas->table) > QUOTAS_MAX_REMEMBERED ? UINT64_MAX : now_ms);
}

void quotas_sweep(struct quotas *quotas, uint64_t now_ms) {
    for (struct quota *quota = quotas->table, *next; quota; quota = next) {
        next = quota->hh.next;
        forget_if_idle(quotas, quota, now_ms);
    }
}

void quotas_free(struct quotas *quotas) {
    quotas_sweep(quotas, UINT64_MAX);
}
