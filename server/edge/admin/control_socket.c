#define _GNU_SOURCE /* NOLINT: for struct ucred. */
#include "control_socket.h"

#include "data_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static int open_socket(const char *directory, int (*attach)(int, const struct sockaddr_un *)) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int folder = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return -1;
    if (snprintf(address.sun_path, sizeof address.sun_path, "%s/" CONTROL_SOCKET_FILE, directory) >=
        (int)sizeof address.sun_path)
        snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" CONTROL_SOCKET_FILE,
                 folder);
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool attached = descriptor >= 0 && attach(descriptor, &address) == 0;
    int cause = errno;
    if (!attached && descriptor >= 0) close(descriptor);
    close(folder);
    errno = cause;
    return attached ? descriptor : -1;
}

/* No one can connect until it listens, and by then the mode is set. */
static int bind_privately(int descriptor, const struct sockaddr_un *address) {
    if (bind(descriptor, (const struct sockaddr *)address, sizeof *address) != 0 ||
        chmod(address->sun_path, S_IRUSR | S_IWUSR) != 0)
        return -1;
    return listen(descriptor, SOMAXCONN);
}

static int dial(int descriptor, const struct sockaddr_un *address) {
    return connect(descriptor, (const struct sockaddr *)address, sizeof *address);
}

int control_socket_listen(const char *directory) {
    control_socket_remove(directory);
    return open_socket(directory, bind_privately);
}

int control_socket_connect(const char *directory) {
    return open_socket(directory, dial);
}

void control_socket_remove(const char *directory) {
    char path[PATH_MAX];
    unlink(data_directory_join(path, directory, CONTROL_SOCKET_FILE));
}

bool control_socket_peer(int descriptor, uid_t *user) {
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    if (getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return false;
    *user = peer.uid;
    return true;
}
