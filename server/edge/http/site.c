#include "site.h"

uint64_t site_now_ms(const struct site *site) {
    return uv_now(engine_loop(site->setup.engine));
}

const struct failure *site_trouble(const struct site *site) {
    static const struct failure stopping = {503, "shutdown", ENGINE_STOPPING},
                                paused = {503, "paused",
                                          "Play is paused until the server can save again."};
    if (engine_is_stopping(site->setup.engine)) return &stopping;
    return core_paused(engine_core(site->setup.engine)) ? &paused : NULL;
}

const char *site_why_not_ready(const struct site *site) {
    const struct failure *trouble = site_trouble(site);
    return trouble ? trouble->message : engine_trouble(site->setup.engine);
}
