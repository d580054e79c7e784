#include "scripted_rules.h"

#include "scripted_position.h"

#include <assert.h>

static_assert((int)SCRIPT_MAX_PLAYERS == (int)RULES_MAX_PLAYERS &&
                  (int)SCRIPT_MAX_OPTIONS == (int)RULES_MAX_OPTIONS &&
                  (int)DICE_SEED_BYTES == (int)RULES_SEED_BYTES &&
                  SCRIPT_MAX_WORD_BYTES < (int)RULES_NAME_SIZE &&
                  VIEW_MAX_MOVE_BYTES < (int)RULES_MOVE_SIZE,
              "rules.h has room for what a file may ask for");

bool scripted_choose(struct rules *rules, struct edition *edition, Meadow__Option *const *options,
                     size_t option_count, uint32_t players, struct game_error *error) {
    const struct script_rules *script = edition->script;
    struct script_match match = script_match_preset(script);
    struct text_problem problem;
    bool allowed = !players || script_match_set_players(&match, players, &problem);
    for (size_t i = 0; allowed && i < option_count; i++)
        allowed = script_match_set_option(&match, options[i]->name, options[i]->value, &problem);
    if (!allowed) return game_fail(error, "bad_option", "%s", problem.cause);
    *rules = (struct rules){.name = script->name,
                            .title = script->title,
                            .max_plies = SCRIPT_MAX_PLIES,
                            .min_players = (uint8_t)match.players,
                            .max_players = (uint8_t)match.players,
                            .scripted = true,
                            .hidden = script->hidden,
                            .kind = &scripted_kind,
                            .edition = edition};
    memcpy(rules->numbers, match.options, sizeof rules->numbers);
    return true;
}

struct bytes rules_source(const struct rules *rules) {
    if (!rules->scripted) return (struct bytes){0};
    char *text = rules->edition->script->source.text;
    return (struct bytes){(uint8_t *)text, strlen(text)};
}

struct bytes rules_hash(const struct rules *rules) {
    if (!rules->scripted) return (struct bytes){0};
    return (struct bytes){rules->edition->script->source.hash, SCRIPT_HASH_BYTES};
}

Meadow__GameRules *scripted_describe(const struct edition *edition, struct arena *arena) {
    struct script_rules *script = edition->script;
    Meadow__GameRules *rules = arena_message(arena, &meadow__game_rules__descriptor);
    rules->game = script->name;
    rules->title = script->title;
    rules->rules = script->rules;
    rules->min_players = (uint32_t)script->min_players;
    rules->max_players = (uint32_t)script->max_players;
    rules->contest = true;
    rules->script = scripted_describe_file(script, arena);
    rules->n_options = script->option_count;
    rules->options = arena_messages(arena, &meadow__option_rule__descriptor, rules->n_options);
    for (size_t i = 0; i < rules->n_options; i++) {
        struct script_option *option = &script->options[i];
        Meadow__OptionRule *rule = rules->options[i];
        rule->name = option->name;
        rule->help = option->help;
        rule->default_value = scripted_number_text(option->preset, arena);
        rule->min = option->min;
        rule->max = option->max;
    }
    return rules;
}
