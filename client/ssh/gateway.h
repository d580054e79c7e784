/* meadow-ssh is three kinds of process:
 *   listener.c    accepts connections, within its limits, and forks for each
 *   visit.c       speaks ssh on one: key_choice.c signs the visitor in, and relay.c carries bytes
 *   program.c     starts `meadow`, which confines itself as visitor.h describes
 * This is what they share, which is fixed at the start. */
#ifndef MEADOW_SSH_GATEWAY_H
#define MEADOW_SSH_GATEWAY_H

#include "cli.h"
#include "noise.h"

#include <libssh/server.h>

struct gateway {
    const struct cli *cli; /* For the log. */
    const char *server, *source;
    char data[PATH_MAX], client_path[PATH_MAX];
    bool proxy_protocol;
    uint32_t sessions, sessions_per_address, new_accounts_per_hour;
    uint32_t sign_in_s, silence_s;

    ssh_bind host; /* Has the host key. */
    uint8_t visitors_secret[NOISE_KEY_BYTES];
    struct sign_ups *sign_ups;
};

#endif
