#include "call.h"

#include "cli.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 12 };

struct option {
    const char *name, *value;
};

bool call_check_count(const struct command *command, size_t count, struct phrase *error) {
    size_t least = 0, most = 0;
    for (const char *word = command->arguments; *word; word += strspn(word, " ")) {
        most++;
        least += *word != '[';
        word += strcspn(word, " ");
    }
    *error = phrase_of("%s takes %s", command->name, most ? command->arguments : "no arguments");
    return count >= least && count <= most;
}

const meadow_game *call_find_game(const char *name, struct phrase *error) {
    *error = phrase_of("there is no game called %.40s; the games are", name);
    for (size_t i = 0; i < meadow_game_count(); i++)
        phrase_add(error, i ? ", " : " ", "%s", meadow_game_name(meadow_game_at(i)));
    return meadow_game_find(name);
}

static bool is(struct option option, const char *name) {
    return strcmp(option.name, name) == 0;
}

static bool is_switch(struct option option) {
    return is(option, "private") || is(option, "rated") || is(option, "casual") ||
           is(option, "all");
}

static bool set_up(meadow_setup *setup, struct option option, struct phrase *error) {
    uint32_t base_ms = 0, increment_ms = 0;
    if (is(option, "room")) {
        meadow_setup_set_room(setup, option.value);
    } else if (is(option, "bot")) {
        meadow_setup_set_bot_level(setup, option.value);
    } else if (is(option, "private")) {
        meadow_setup_set_private(setup, true);
    } else if (is(option, "rated") || is(option, "casual")) {
        meadow_setup_set_rated(setup, is(option, "rated"));
    } else if (is(option, "clock")) {
        *error = phrase_of("--clock takes MIN+SEC, such as 5+3");
        if (!cli_parse_clock(option.value, &base_ms, &increment_ms)) return false;
        meadow_setup_set_clock(setup, base_ms, increment_ms);
    } else {
        return meadow_setup_set_option(setup, option.name, option.value, error->text);
    }
    return true;
}

static bool apply(struct call *call, struct option option, struct phrase *error) {
    unsigned takes = call->command->takes;
    *error = phrase_of("%s has no option --%.40s", call->command->name, option.name);
    if (takes & TAKES_SETUP) return set_up(call->setup, option, error);
    if (takes & TAKES_SECRET && is(option, "secret")) {
        call->secret = option.value;
    } else if (takes & TAKES_CODES && is(option, "link-code")) {
        call->link_code = option.value;
    } else if (takes & TAKES_CODES && is(option, "signup-code")) {
        call->signup_code = option.value;
    } else if (takes & TAKES_PAGE && is(option, "after")) {
        call->after = option.value;
    } else if (takes & TAKES_PAGE && is(option, "all")) {
        call->all = true;
    } else if (takes & TAKES_PAGE && is(option, "limit")) {
        char *end = NULL;
        long limit = strtol(option.value, &end, 10);
        call->limit = (uint32_t)limit;
        *error = phrase_of("--limit takes a number from 1 to %d", CALL_MAX_LIMIT);
        return !*end && limit >= 1 && limit <= CALL_MAX_LIMIT;
    } else {
        return false;
    }
    return true;
}

static struct option read_option(char *word, char **rest) {
    struct option option = {.name = word + 2, .value = ""};
    char *equals = strchr(word, '=');
    if (equals) {
        *equals = '\0';
        option.value = equals + 1;
    } else if (!is_switch(option)) {
        option.value = strtok_r(NULL, " \t", rest);
    }
    return option;
}

const char *call_read(struct call *call, char *text, struct phrase *error) {
    if (call->command->takes & TAKES_TEXT) {
        call->arguments[0] = text;
        return call_check_count(call->command, *text != '\0', error) ? NULL : "bad_command";
    }
    struct option options[MAX_OPTIONS];
    size_t count = 0, option_count = 0;
    bool chosen_room = false;
    char *rest = NULL;
    for (char *word = strtok_r(text, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest)) {
        if (strncmp(word, "--", 2) == 0 && option_count < MAX_OPTIONS) {
            struct option option = options[option_count++] = read_option(word, &rest);
            *error = phrase_of("--%.40s needs a value", option.name);
            if (!option.value) return "bad_command";
            chosen_room |= is(option, "room") || is(option, "bot") || is(option, "private");
        } else if (count++ < CALL_MAX_ARGUMENTS) {
            call->arguments[count - 1] = word;
        }
    }
    if (!call_check_count(call->command, count, error)) return "bad_command";
    if (call->command->takes & (TAKES_SETUP | TAKES_GAME) && count > 0) {
        const meadow_game *game = call_find_game(call->arguments[count - 1], error);
        if (!game) return "no_such_game";
        call->setup = meadow_setup_new(game);
        meadow_setup_set_rated(call->setup, !chosen_room);
    }
    for (size_t i = 0; i < option_count; i++)
        if (!apply(call, options[i], error)) return "bad_option";
    return NULL;
}
