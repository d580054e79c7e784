/* meadowctl's commands, and how its words become an AdminCommand. */
#ifndef MEADOW_CTL_COMMANDS_H
#define MEADOW_CTL_COMMANDS_H

#include "address_range.h"

enum { CTL_PROBLEM_SIZE = 512, CTL_TEXT_SIZE = 1024 };

enum ctl_takes {
    CTL_NAME = 1 << 0,
    CTL_ADDRESS = 1 << 1, /* In place of the name. */
    CTL_REASON = 1 << 2,
    CTL_TEXT = 1 << 3,
    CTL_FILE = 1 << 4,
    CTL_MAYBE_FILE = 1 << 5,
    CTL_FOR = 1 << 6,
    CTL_LIMIT = 1 << 7,
    CTL_USES = 1 << 8,
    CTL_WITH_ADDRESS = 1 << 9,
    CTL_MAYBE_NAME = 1 << 10,
};

/* What meadowctl does with a command. All but the first need no running server. */
enum ctl_work { CTL_ASK_SERVER, CTL_BACKUP, CTL_RESTORE, CTL_CHECK, CTL_MOVE };

struct ctl_command {
    const char *name, *usage;
    enum ctl_work work;
    Meadow__Action action;
    unsigned takes;
    const char *help;
};

/* What was typed. Must not move once read: `message` points into it. */
struct ctl_request {
    const char *duration, *limit, *uses; /* The options, or NULL. */
    bool with_address;
    const struct ctl_command *command;
    const char *file;
    Meadow__AdminCommand message;
    Meadow__AddressRange wire_range;
    struct address_range range;
    char text[CTL_TEXT_SIZE];
};

void ctl_print_commands(void);
/* Reads the command and its arguments, and the options already in `request`. */
bool ctl_read(struct ctl_request *request, char **words, size_t count,
              char problem[CTL_PROBLEM_SIZE]);
/* Writes the command as it could be typed. Returns false if it only looks at the server. */
bool ctl_describe(const Meadow__AdminCommand *message, char *text, size_t size);

#endif
