#include "warnings.h"

#include "commands.h"
#include "script_bot.h"

void warn_of_rules(const struct cli *cli, const struct script_rules *rules) {
    if (game_find(rules->name, strlen(rules->name), NULL))
        cli_complain(cli, "warning: %s is also the name of a built-in game", rules->name);
    if (script_bots_play_at_random(rules))
        cli_complain(cli, "warning: the game is hidden and has no guess, so bots play at random");
}

static void warn_of_clash(const struct cli *cli, const char *move, struct buffer *warned) {
    const struct command *command = commands_find(typed_commands, move, strcspn(move, " "));
    if (!command) command = commands_find(main_commands, move, strcspn(move, " "));
    if (!command) return;
    char entry[VIEW_MAX_MOVE_BYTES + sizeof "<>"];
    snprintf(entry, sizeof entry, "<%s>", command->name);
    if (warned->size && strstr((char *)warned->data, entry)) return;
    buffer_print(warned, "%s", entry);
    cli_complain(cli,
                 "warning: \"%s\" is also a command of the client, so players must type "
                 "\"move %s\"",
                 command->name, move);
}

void warn_of_clashes(const struct cli *cli, const struct script_position *position,
                     struct buffer *warned) {
    for (size_t seat = 0; seat < SCRIPT_MAX_PLAYERS; seat++)
        for (size_t i = 0; i < position->moves[seat].count; i++)
            warn_of_clash(cli, position->moves[seat].list[i], warned);
}
