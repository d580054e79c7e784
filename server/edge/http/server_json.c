#include "server_json.h"

#include "mirror_message.h"

#include <sodium.h>

static json_t *json_of_rules(const struct rulebook *rulebook, size_t index) {
    struct arena arena = {0};
    const Meadow__GameRules *rules = rulebook_describe(rulebook, index, &arena);
    const Meadow__Script *script = rules->script;
    json_t *options = json_array();
    for (size_t i = 0; i < rules->n_options; i++)
        json_array_append_new(options, message_json(&rules->options[i]->base));
    json_t *game =
        json_pack("{s:s, s:s, s:s, s:b, s:i, s:i, s:o, s:b, s:b, s:b}", "game", rules->game,
                  "title", rules->title, "rules", rules->rules, "contest", rules->contest,
                  "min_players", (int)rules->min_players, "max_players", (int)rules->max_players,
                  "options", options, "built_in", !script, "hidden", script && script->hidden,
                  "bots_guess", !script || script->bots_guess);
    arena_free(&arena);
    return game;
}

static json_t *json_of_rulebook(const struct rulebook *rulebook) {
    json_t *games = json_array();
    for (size_t i = 0; i < rulebook_count(rulebook); i++)
        json_array_append_new(games, json_of_rules(rulebook, i));
    return games;
}

json_t *json_of_server(const struct site *site) {
    const struct settings *settings = site->setup.settings;
    char fingerprint[NOISE_FINGERPRINT_SIZE], key[2 * NOISE_KEY_BYTES + 1];
    noise_fingerprint(site->setup.key->public_key, fingerprint);
    sodium_bin2hex(key, sizeof key, site->setup.key->public_key, NOISE_KEY_BYTES);
    return json_pack("{s:s?, s:i, s:s, s:s, s:s, s:s, s:b, s:o}", "advertise",
                     *settings->advertise ? settings->advertise : NULL, "port", site->players_port,
                     "address", site->players_address, "fingerprint", fingerprint, "key", key,
                     "url", settings->web_url, "web_play", settings->core.web_play, "games",
                     json_of_rulebook(site->setup.rulebook));
}
