#include "context.h"

void count_refusal(struct core *core, const char *code) {
    for (size_t i = 0; i < CORE_MAX_REFUSAL_CODES; i++) {
        const char **known = &core->stats.refusals[i].code;
        if (*known && strcmp(*known, code) != 0) continue;
        *known = code;
        core->stats.refusals[i].count++;
        return;
    }
}
