#include "ctl_commands.h"

#include "address.h"
#include "buffer.h"
#include "duration.h"
#include "spelling.h"
#include "text.h"

#include <stdarg.h>
#include <stdio.h>

#define ACTION(name) MEADOW__ACTION__ACTION_##name
#define ASK(name) CTL_ASK_SERVER, ACTION(name)
#define LOCAL(name) CTL_##name, ACTION(NONE)

static const struct ctl_command commands[] = {
    {"status", "", ASK(STATUS), 0, "show the server's state and totals"},
    {"who", "", ASK(WHO), CTL_LIMIT, "list who is connected, and from where"},
    {"rooms", "", ASK(ROOMS), CTL_LIMIT, "list rooms, private ones too"},
    {"bans", "", ASK(BANS), CTL_LIMIT, "list the bans and mutes in force"},
    {"history", "[NAME]", ASK(HISTORY), CTL_MAYBE_NAME | CTL_LIMIT,
     "list finished games, private ones too"},
    {"export", "GAME_ID", ASK(EXPORT), CTL_NAME, "print any finished game's record"},
    {"kick", "NAME|ADDRESS [REASON]", ASK(KICK), CTL_NAME | CTL_ADDRESS | CTL_REASON,
     "disconnect; they may come back"},
    {"mute", "NAME [REASON]", ASK(MUTE), CTL_NAME | CTL_REASON | CTL_FOR, "stop an account's chat"},
    {"unmute", "NAME", ASK(UNMUTE), CTL_NAME, "lift a mute"},
    {"ban", "NAME|ADDRESS [REASON]", ASK(BAN),
     CTL_NAME | CTL_ADDRESS | CTL_REASON | CTL_FOR | CTL_WITH_ADDRESS,
     "disconnect, end their games, and keep out"},
    {"unban", "NAME|ADDRESS", ASK(UNBAN), CTL_NAME | CTL_ADDRESS, "lift a ban"},
    {"close", "ROOM [REASON]", ASK(CLOSE), CTL_NAME | CTL_REASON,
     "end a room's game with no winner, and delete the room"},
    {"announce", "TEXT", ASK(ANNOUNCE), CTL_TEXT, "show a line to everyone connected"},
    {"signup-code", "", ASK(SIGNUP_CODE), CTL_FOR | CTL_USES, "make a code for new accounts"},
    {"revoke-codes", "", ASK(REVOKE_CODES), 0, "cancel every sign-up code"},
    {"rekey", "NAME", ASK(REKEY), CTL_NAME | CTL_FOR,
     "revoke an account's keys, and make a code for a new one"},
    {"erase", "NAME", ASK(ERASE), CTL_NAME, "remove an account and its name, for good"},
    {"compact", "", ASK(COMPACT), 0, "zero what was deleted from the database"},
    {"reload", "", ASK(RELOAD), 0, "read settings and rules again, as SIGHUP does"},
    {"drain", "", ASK(DRAIN), 0, "save, tell clients to come back, and stop"},
    {"backup", "FILE", LOCAL(BACKUP), CTL_FILE, "copy the database and key, running or not"},
    {"restore", "FILE", LOCAL(RESTORE), CTL_FILE, "fill an empty data directory from a backup"},
    {"check", "[FILE]", LOCAL(CHECK), CTL_MAYBE_FILE,
     "replay every game of the server, or of a backup"},
    {"move-to-postgres", "", LOCAL(MOVE), 0, "copy a stopped server into a cluster's database"},
};

void ctl_print_commands(void) {
    for (const struct ctl_command *command = commands; command < commands + COUNT_OF(commands);
         command++)
        printf("  %s %-*s %s\n", command->name, 27 - (int)strlen(command->name), command->usage,
               command->help);
}

__attribute__((format(printf, 2, 3))) static bool fail(char *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, CTL_PROBLEM_SIZE, format, arguments);
    va_end(arguments);
    return false;
}

static bool read_duration(const char *text, uint32_t *seconds) {
    return duration_parse(text, 1000, seconds) && *seconds;
}

static bool read_count(const char *text, const char *option, uint32_t *count, char *problem) {
    return (text_parse_number(text, 100000, count) && *count) ||
           fail(problem, "%s takes a whole number from 1 to 100000, not \"%s\"", option, text);
}

static bool read_options(struct ctl_request *request, char *problem) {
    unsigned takes = request->command->takes;
    const char *unwanted = request->duration && !(takes & CTL_FOR)                ? "--for"
                           : request->limit && !(takes & CTL_LIMIT)               ? "--limit"
                           : request->uses && !(takes & CTL_USES)                 ? "--uses"
                           : request->with_address && !(takes & CTL_WITH_ADDRESS) ? "--with-address"
                                                                                  : NULL;
    if (unwanted) return fail(problem, "%s does not take %s", request->command->name, unwanted);
    if (request->duration && !read_duration(request->duration, &request->message.seconds))
        return fail(problem, "--for takes a time such as 90s, 30m, 12h, 7d or 2w, not \"%s\"",
                    request->duration);
    if (request->limit)
        return read_count(request->limit, "--limit", &request->message.count, problem);
    return !request->uses || read_count(request->uses, "--uses", &request->message.count, problem);
}

/* No name holds a dot or a colon, and every address does. */
static bool read_target(struct ctl_request *request, char *word, char *problem) {
    if (!(request->command->takes & CTL_ADDRESS) || !strpbrk(word, ".:")) {
        request->message.name = word;
        if (request->with_address) request->message.action = ACTION(BAN_WITH_ADDRESS);
        return true;
    }
    if (request->with_address) return fail(problem, "--with-address goes with an account's name");
    if (!address_range_parse(word, &request->range))
        return fail(problem,
                    "\"%s\" is not an address such as 192.0.2.7, 192.0.2.0/24 or 2001:db8::/64",
                    word);
    meadow__address_range__init(&request->wire_range);
    request->wire_range.address = (ProtobufCBinaryData){16, request->range.address};
    request->wire_range.bits = request->range.bits;
    request->message.range = &request->wire_range;
    return true;
}

static bool read_text(struct ctl_request *request, char **words, size_t count, char *problem) {
    uint32_t seconds;
    /* Taken as a reason, it would make a ban that was meant to end last for ever. */
    if (count && request->command->takes & CTL_FOR && !request->duration &&
        read_duration(*words, &seconds))
        return fail(problem, "to say how long, write --for %s", *words);
    size_t used = 0;
    for (size_t i = 0; i < count && used < CTL_TEXT_SIZE; i++)
        used += (size_t)snprintf(request->text + used, CTL_TEXT_SIZE - used, "%s%s", i ? " " : "",
                                 words[i]);
    request->message.text = request->text;
    return used < CTL_TEXT_SIZE || fail(problem, "the text is too long");
}

bool ctl_read(struct ctl_request *request, char **words, size_t count,
              char problem[CTL_PROBLEM_SIZE]) {
    if (!count) return fail(problem, "give a command; see meadowctl --help");
    struct spelling nearest = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (spelling_consider(&nearest, *words, commands[i].name, strlen(commands[i].name)))
            request->command = &commands[i];
    const struct ctl_command *command = request->command;
    if (!command)
        return fail(problem, "there is no command \"%s\"; the nearest is \"%s\"", *words,
                    nearest.word);
    words++, count--;
    size_t fewest = (command->takes & (CTL_NAME | CTL_TEXT | CTL_FILE)) != 0;
    size_t most = command->takes & (CTL_REASON | CTL_TEXT)
                      ? SIZE_MAX
                      : fewest || command->takes & (CTL_MAYBE_FILE | CTL_MAYBE_NAME);
    if (count < fewest || count > most)
        return fail(problem, "usage: meadowctl [--data DIR] %s %s", command->name, command->usage);
    meadow__admin_command__init(&request->message);
    request->message.action = command->action;
    if (command->takes & (CTL_FILE | CTL_MAYBE_FILE)) request->file = count ? *words : NULL;
    size_t named = count && command->takes & (CTL_NAME | CTL_MAYBE_NAME);
    return read_options(request, problem) && (!named || read_target(request, *words, problem)) &&
           (request->file || read_text(request, words + named, count - named, problem));
}

bool ctl_describe(const Meadow__AdminCommand *message, char *text, size_t size) {
    const struct ctl_command *command = NULL;
    bool with_address = message->action == ACTION(BAN_WITH_ADDRESS);
    for (size_t i = 0; i < COUNT_OF(commands) && message->action; i++)
        if (commands[i].action == (with_address ? ACTION(BAN) : message->action))
            command = &commands[i];
    char address[ADDRESS_TEXT_SIZE], period[32] = "", uses[32] = "";
    struct address_range range;
    const char *target = address_range_from_wire(message->range, &range)
                             ? address_range_format(&range, address)
                             : message->name;
    if (message->seconds) snprintf(period, sizeof period, " --for %us", message->seconds);
    if (command && command->takes & CTL_USES && message->count)
        snprintf(uses, sizeof uses, " --uses %u", message->count);
    const char *quote = *message->text ? "\"" : "";
    snprintf(text, size, "%s%s%s%s%s%s%s%s%s", command ? command->name : "an unknown command",
             *target ? " " : "", target, period, with_address ? " --with-address" : uses,
             *quote ? " " : "", quote, message->text, quote);
    return message->action != ACTION(STATUS) && !(command && command->takes & CTL_LIMIT);
}
