/* The client's home directory:
 *   keys/NAME.key   a secret key for each name, in lower case
 *   known_servers   a line "HOST:PORT FINGERPRINT" for each pinned server; people may edit it
 *   last            the name and the server last used
 *   seen/NOTE       how far each unfinished game had got; see losses.h */
#ifndef MEADOW_LIB_HOME_H
#define MEADOW_LIB_HOME_H

#include "invite.h"

/* `chosen`, or the default if that is NULL. Release with free. NULL if there is no default. */
char *home_find(const char *chosen, char error[MEADOW_ERROR_SIZE]);

bool home_has_key(const char *home, const char *name);
bool home_load_key(const char *home, const char *name, struct noise_keypair *keypair,
                   char error[MEADOW_ERROR_SIZE]);

/* These are conveniences, so they cannot fail: what is missing or damaged reads as "". */
void home_read_last(const char *home, char name[TEXT_NAME_SIZE], char server[HOST_PORT_SIZE]);
/* An empty `name` keeps the last one. */
void home_write_last(const char *home, const char *name, const char *server);

/* Gives the key pinned for `server`, after pinning `key` if there was none. */
bool home_pin(const char *home, const char *server, const char *key,
              char pinned[NOISE_FINGERPRINT_SIZE], char error[MEADOW_ERROR_SIZE]);
bool home_forget(const char *home, const char *server, char error[MEADOW_ERROR_SIZE]);

/* A note is one line that a run leaves for the next, under a name that is safe for a file. Nothing
 * depends on it, so a failure is not reported, and the oldest makes way. */
enum { HOME_NOTE_NAME_SIZE = 100, HOME_MAX_NOTES = 256 };
void home_leave_note(const char *home, const char *name, const char *text);
/* Reads and removes it. False if there is none. */
bool home_take_note(const char *home, const char *name, char *text, size_t size);

#endif
