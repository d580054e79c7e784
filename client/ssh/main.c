/* meadow-ssh: reads the command line, and starts the gateway. */
#include "invite.h"
#include "listener.h"
#include "secrets.h"
#include "sign_ups.h"
#include "support.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_PORT = 2222, MAX_SESSIONS = 100000, HOUR_S = 3600 };

/* clang-format off */
static const struct cli_program program = {
    .name = "meadow-ssh",
    .usage = "Usage: meadow-ssh [OPTION]... --data DIR\n\n"
             "Let people play on a Meadow server with nothing but ssh.\n",
    .options = (const struct cli_option[]){
        {"data", "DIR", .help = "Where its keys are kept; they are made on the first start"},
        {"listen", "HOST:PORT", .help = "Where visitors connect (default: 127.0.0.1:2222)"},
        {"proxy-protocol", NULL, .help = "Give the server each visitor's address"},
        {"source", "ADDRESS", .help = "Connect from here, to be told apart from local players"},
        {"connections", "N", .help = "In all (default: 1000)"},
        {"connections-per-address", "N", .help = "From one address or IPv6 /64 (default: 250)"},
        {"new-accounts-per-hour", "N", .help = "From one, without --proxy-protocol (default: 250)"},
        {"handshake-timeout", "SECONDS", .help = "Longest wait for a command (default: 60)"},
        {"silence-timeout", "SECONDS", .help = "Longest wait for ssh to answer (default: 30)"},
        {0}},
};
/* clang-format on */

static uint32_t whole_seconds(const struct cli *cli, const char *name, double min, double absent) {
    return (uint32_t)cli_seconds(cli, name, min, HOUR_S, absent);
}

static void read_options(const struct cli *cli, struct gateway *gateway, struct host_port *listen) {
    const char *server = cli_value(cli, "server"), *address = cli_value(cli, "listen");
    *gateway = (struct gateway){
        .cli = cli,
        .server = server ? server : "127.0.0.1",
        .source = cli_value(cli, "source"),
        .proxy_protocol = cli_value(cli, "proxy-protocol"),
        .sessions = cli_number(cli, "connections", 1, MAX_SESSIONS, 1000),
        .sessions_per_address = cli_number(cli, "connections-per-address", 1, MAX_SESSIONS, 250),
        .new_accounts_per_hour = cli_number(cli, "new-accounts-per-hour", 1, MAX_SESSIONS, 250),
        .sign_in_s = whole_seconds(cli, "handshake-timeout", 1, 60),
        .silence_s = whole_seconds(cli, "silence-timeout", 5, 30),
    };
    char error[MEADOW_ERROR_SIZE];
    struct host_port dialled;
    struct in6_addr source;
    if (cli->word_count) cli_usage_error(cli, "'%.40s' is not an option", cli->words[0]);
    if (!cli_path(cli, "data", gateway->data)) cli_usage_error(cli, "--data DIR is needed");
    if (!address_parse(gateway->server, &dialled, error))
        cli_usage_error(cli, "--server: %s", error);
    if (!host_port_parse(address ? address : "127.0.0.1", DEFAULT_PORT, listen))
        cli_usage_error(cli, "--listen takes HOST:PORT or [IPV6]:PORT, not '%s'", address);
    if (gateway->source &&
        inet_pton(strchr(gateway->source, ':') ? AF_INET6 : AF_INET, gateway->source, &source) != 1)
        cli_usage_error(cli, "--source takes an IP address, not '%s'", gateway->source);
}

/* The one installed beside this program, and so of the same version. */
static bool find_client(char path[PATH_MAX], char error[MEADOW_ERROR_SIZE]) {
    char own[PATH_MAX];
    if (!realpath("/proc/self/exe", own))
        return lib_fail(error, "cannot read /proc/self/exe: %s", strerror(errno));
    snprintf(path, PATH_MAX, "%s/meadow", dirname(own));
    return access(path, X_OK) == 0 ||
           lib_fail(error, "cannot run the client, %s: %s", path, strerror(errno));
}

static bool prepare(struct gateway *gateway, char error[MEADOW_ERROR_SIZE]) {
    if (sodium_init() < 0 || !(gateway->sign_ups = sign_ups_new()))
        return lib_fail(error, "cannot start: %s", strerror(errno));
    return find_client(gateway->client_path, error) && secrets_load(gateway, error);
}

int main(int argc, char **argv) {
    /* A closed standard stream must not lend its number to a socket. */
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
    signal(SIGPIPE, SIG_IGN);

    static struct cli cli;
    static struct gateway gateway;
    struct host_port address;
    char error[MEADOW_ERROR_SIZE];
    cli_parse(&cli, &program, argc, argv);
    read_options(&cli, &gateway, &address);
    int fd = prepare(&gateway, error) ? listener_open(&address, error) : -1;
    if (fd < 0)
        cli_complain(&cli, "%s", error);
    else
        listener_run(&gateway, fd);
    ssh_bind_free(gateway.host);
    return fd < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
