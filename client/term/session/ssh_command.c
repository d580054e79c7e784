#include "ssh_command.h"

#include "host_port.h"
#include "visitor.h"

enum { SSH_PORT = 22 };

struct short_text ssh_command(const meadow_client *client, const char *name) {
    const char *offered = meadow_client_ssh(client);
    /* A visitor knows the address, having just used it. */
    struct host_port address = {"HOST", SSH_PORT};
    if (offered ? !host_port_parse(offered, SSH_PORT, &address) : !visitor_here())
        return (struct short_text){""};
    struct short_text text = text_of("ssh -t");
    if (address.port != SSH_PORT) text_add(&text, " ", "-p %u", address.port);
    text_add(&text, " ", "%s%s%s", name, *name ? "@" : "", address.host);
    return text;
}

struct short_text ssh_invitation(const meadow_client *client, const meadow_room *room) {
    if (!meadow_client_ssh(client)) return (struct short_text){""};
    struct short_text text = ssh_command(client, "");
    /* Windows' shell knows only double quotes. A name with a dash would read as an option. */
    if (meadow_room_is_private(room) || meadow_room_name(room)[0] == '-')
        text_add(&text, " ", "join \"%s\"", meadow_room_invite(room));
    else
        text_add(&text, " ", "join %s", meadow_room_name(room));
    return text;
}
