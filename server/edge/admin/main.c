/* meadowctl: reads a command, and gives it to the server or works on its files. */
#include "backup.h"
#include "control_socket.h"
#include "ctl_commands.h"
#include "ctl_output.h"
#include "game_check.h"
#include "progress.h"
#include "setting_sources.h"

#include <errno.h>
#include <getopt.h>
#include <poll.h>
#include <signal.h>
#include <sodium.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WRONG_USAGE = 2, MAX_REPLY_BYTES = 128 << 20, POLL_MS = 250 };

static const struct option flags[] = {
    {"data", required_argument, NULL, 'd'}, {"config", required_argument, NULL, 'c'},
    {"for", required_argument, NULL, 'f'},  {"limit", required_argument, NULL, 'l'},
    {"uses", required_argument, NULL, 'u'}, {"with-address", no_argument, NULL, 'a'},
    {"json", no_argument, NULL, 'j'},       {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},    {0},
};

static void print_help(void) {
    puts("usage: meadowctl [--data DIR] COMMAND [OPTION]...\n\n"
         "Administers a meadowd on this machine. Run it as the server's user, or as "
         "root.\n\nCommands:");
    ctl_print_commands();
    puts("\nOptions:\n"
         "  --data DIR     the server's data directory (default: as for meadowd)\n"
         "  --config FILE  take the data directory or database from the server's INI file\n"
         "  --for TIME     how long a ban, mute or code lasts: 90s, 30m, 12h, 7d or 2w\n"
         "  --with-address also ban the address from which the account last signed in\n"
         "  --uses N       how many accounts a sign-up code makes (default: 1)\n"
         "  --limit N      the most rows to list (default: 1000)\n"
         "  --json         print one JSON object a line\n"
         "  --help, --version\n\n"
         "An ADDRESS is IPv4 or IPv6, alone or as a range such as 192.0.2.0/24.");
}

static bool read_reply(int server, struct buffer *reply) {
    struct progress progress = progress_start("waiting for the server");
    for (uint8_t chunk[1 << 14]; reply->size < MAX_REPLY_BYTES;) {
        progress_report(&progress, 0, 0);
        if (poll(&(struct pollfd){server, POLLIN, 0}, 1, POLL_MS) == 0) continue;
        ssize_t size = read(server, chunk, sizeof chunk);
        if (size <= 0) return size == 0;
        buffer_append(reply, chunk, (size_t)size);
    }
    return false;
}

static Meadow__AdminReply *exchange(int server, const Meadow__AdminCommand *command) {
    struct buffer bytes = {0};
    size_t size = meadow__admin_command__get_packed_size(command);
    meadow__admin_command__pack(command, buffer_extend(&bytes, size));
    bool sent = send(server, bytes.data, size, MSG_NOSIGNAL) == (ssize_t)size &&
                shutdown(server, SHUT_WR) == 0;
    bytes.size = 0;
    Meadow__AdminReply *reply = sent && read_reply(server, &bytes)
                                    ? meadow__admin_reply__unpack(NULL, bytes.size, bytes.data)
                                    : NULL;
    buffer_free(&bytes);
    return reply;
}

static bool ask_server(const char *directory, const Meadow__AdminCommand *command, bool json) {
    int server = control_socket_connect(directory);
    if (server < 0) {
        if (errno == ENOENT || errno == ECONNREFUSED)
            log_line(
                LOG_LEVEL_ERROR,
                "no meadowd is running on %s; give its --data (the service's is /var/lib/meadow)",
                directory);
        else
            log_line(LOG_LEVEL_ERROR, "cannot reach the server on %s: %s%s", directory,
                     strerror(errno),
                     errno == EACCES ? "; run this as the server's user, or with sudo" : "");
        return false;
    }
    Meadow__AdminReply *reply = exchange(server, command);
    close(server);
    bool done = reply && reply->effect;
    if (done && command->action == MEADOW__ACTION__ACTION_EXPORT)
        done = ctl_print_record(reply, json);
    else if (done)
        ctl_print_reply(reply, json);
    else
        log_line(LOG_LEVEL_ERROR, "%s",
                 reply && *reply->error ? reply->error
                                        : "the server hung up without an answer; see its log");
    if (reply) meadow__admin_reply__free_unpacked(reply, NULL);
    return done;
}

static bool run(const struct ctl_request *request, const char *directory, const char *config,
                bool json) {
    static struct settings settings;
    char problem[SETTING_PROBLEM_SIZE];
    struct setting_sources sources = {.file = config && *config ? config : NULL};
    bool may_use_postgres = request->command->work == CTL_MOVE ||
                            (request->command->work == CTL_CHECK && !request->file);
    if ((!directory || may_use_postgres) && !settings_load(&sources, &settings, problem)) {
        log_line(LOG_LEVEL_ERROR, "%s", problem);
        return false;
    }
    if (directory &&
        !setting_parse(setting_find("server.data", problem), &settings, directory, problem)) {
        log_line(LOG_LEVEL_ERROR, "%s", problem);
        return false;
    }
    directory = settings.data;
    switch (request->command->work) {
    case CTL_BACKUP:
        return backup_take(directory, request->file, json);
    case CTL_RESTORE:
        return backup_restore(directory, request->file, json);
    case CTL_CHECK:
        return may_use_postgres && *settings.cluster.postgres
                   ? backup_check_postgres(settings.cluster.postgres, json)
                   : backup_check(directory, request->file, json);
    case CTL_MOVE:
        return backup_move(directory, settings.cluster.postgres, json);
    default:
        return ask_server(directory, &request->message, json);
    }
}

int main(int argc, char **argv) {
    static struct ctl_request request;
    const char *directory = NULL, *config = getenv(SETTING_FILE_VARIABLE);
    bool json = false;
    log_claim_streams();
    log_name_program("meadowctl");
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        switch (flag) {
        case 'h':
            return print_help(), EXIT_SUCCESS;
        case 'v':
            return puts("meadowctl " MEADOW_VERSION), EXIT_SUCCESS;
        case 'd':
            directory = optarg;
            break;
        case 'a':
            request.with_address = true;
            break;
        case 'c':
            config = optarg;
            break;
        case 'f':
            request.duration = optarg;
            break;
        case 'l':
            request.limit = optarg;
            break;
        case 'u':
            request.uses = optarg;
            break;
        case 'j':
            json = true;
            break;
        default:
            return WRONG_USAGE;
        }
    }
    char problem[CTL_PROBLEM_SIZE] = "--data takes a directory";
    if ((directory && !*directory) ||
        !ctl_read(&request, argv + optind, (size_t)(argc - optind), problem)) {
        log_line(LOG_LEVEL_ERROR, "%s", problem);
        return WRONG_USAGE;
    }
    struct game_error fault;
    if (!game_check_list(&fault)) {
        log_line(LOG_LEVEL_ERROR, "%s", fault.message);
        return EXIT_FAILURE;
    }
    umask(S_IRWXG | S_IRWXO);
    signal(SIGXFSZ, SIG_IGN);
    bool done = sodium_init() >= 0 && run(&request, directory, config, json);
    return log_output_was_written() && done ? EXIT_SUCCESS : EXIT_FAILURE;
}
