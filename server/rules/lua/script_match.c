#include "script_match.h"

#include "random.h"
#include "text.h"

#include <stdarg.h>

struct script_match script_match_preset(const struct script_rules *rules) {
    struct script_match match = {.rules = rules, .players = rules->min_players};
    for (size_t i = 0; i < rules->option_count; i++) match.options[i] = rules->options[i].preset;
    return match;
}

__attribute__((format(printf, 2, 3))) static bool refuse(struct text_problem *problem,
                                                         const char *format, ...) {
    char cause[TEXT_CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return text_problem_set(problem, 0, text_clean(cause, sizeof cause, cause, strlen(cause)));
}

bool script_match_set_players(struct script_match *match, uint32_t players,
                              struct text_problem *problem) {
    const struct script_rules *rules = match->rules;
    if (players >= (uint32_t)rules->min_players && players <= (uint32_t)rules->max_players) {
        match->players = (int)players;
        return true;
    }
    if (rules->min_players == rules->max_players)
        return refuse(problem, "%s is for exactly %d player%s", rules->name, rules->min_players,
                      rules->min_players == 1 ? "" : "s");
    return refuse(problem, "%s is for %d to %d players", rules->name, rules->min_players,
                  rules->max_players);
}

static bool refuse_option(const struct script_rules *rules, const char *name,
                          struct text_problem *problem) {
    struct buffer names = {0};
    for (size_t i = 0; i < rules->option_count; i++)
        buffer_print(&names, "%s%s", i ? ", " : "", rules->options[i].name);
    refuse(problem, "%s has no option \"%.40s\"; it has %s", rules->name, name,
           names.size ? (char *)names.data : "none");
    buffer_free(&names);
    return false;
}

bool script_match_set_option(struct script_match *match, const char *name, const char *value,
                             struct text_problem *problem) {
    for (size_t i = 0; i < match->rules->option_count; i++) {
        const struct script_option *option = &match->rules->options[i];
        if (!text_matches(option->name, name, strlen(name))) continue;
        uint32_t size;
        bool negative = *value == '-';
        bool is_number = text_parse_number(value + negative, UINT32_MAX, &size);
        int64_t number = negative ? -(int64_t)size : size;
        if (!is_number || number < option->min || number > option->max)
            return refuse(problem, "%s is a whole number from %d to %d", option->name, option->min,
                          option->max);
        match->options[i] = (int32_t)number;
        return true;
    }
    return refuse_option(match->rules, name, problem);
}

bool script_moves_find(const struct script_moves *moves, const char *move, size_t *place) {
    for (*place = 0; *place < moves->count; ++*place)
        if (strcmp(moves->list[*place], move) == 0) return true;
    return false;
}

bool script_moves_equal(const struct script_moves *one, const struct script_moves *other) {
    if (one->count != other->count) return false;
    for (size_t i = 0; i < one->count; i++)
        if (strcmp(one->list[i], other->list[i]) != 0) return false;
    return true;
}

static size_t count_moves(const struct script_position *position) {
    size_t total = 0;
    for (size_t seat = 0; seat < SCRIPT_MAX_PLAYERS; seat++) total += position->moves[seat].count;
    return total;
}

void script_position_pick(const struct script_position *position, uint64_t *random, int *seat,
                          size_t *move) {
    *move = random_below(random, (uint32_t)count_moves(position));
    for (*seat = 0; *move >= position->moves[*seat].count; ++*seat)
        *move -= position->moves[*seat].count;
}

void script_position_index(struct script_position *position) {
    position->move_lists.size = 0;
    char **list = buffer_extend(&position->move_lists, count_moves(position) * sizeof *list);
    char *text = (char *)position->move_texts.data;
    for (size_t seat = 0; seat < SCRIPT_MAX_PLAYERS; seat++) {
        position->moves[seat].list = list;
        for (size_t i = 0; i < position->moves[seat].count; i++) {
            *list++ = text;
            text += strlen(text) + 1;
        }
    }
}

void script_position_copy(struct script_position *to, const struct script_position *from) {
    to->ply = from->ply;
    to->result = from->result;
    to->rolled = from->rolled;
    memcpy(to->moves, from->moves, sizeof to->moves);
    to->state.size = to->move_texts.size = 0;
    buffer_append(&to->state, from->state.data, from->state.size);
    buffer_append(&to->move_texts, from->move_texts.data, from->move_texts.size);
    script_position_index(to);
}

void script_position_free(struct script_position *position) {
    buffer_free(&position->state);
    buffer_free(&position->move_texts);
    buffer_free(&position->move_lists);
    *position = (struct script_position){0};
}
