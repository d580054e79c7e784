#include "home.h"

#include "durable_file.h"
#include "keyfile.h"
#include "support.h"
#include "text_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_FILE_NAME = 128 };

char *home_find(const char *chosen, char error[MEADOW_ERROR_SIZE]) {
    const char *data = getenv("XDG_DATA_HOME"), *user = getenv("HOME");
    char path[PATH_MAX - LONGEST_FILE_NAME], *home = NULL;
    int length = 0;
    if (chosen)
        length = snprintf(path, sizeof path, "%s", chosen);
    else if (data && data[0] == '/')
        length = snprintf(path, sizeof path, "%s/meadow", data);
    else if (user && user[0])
        length = snprintf(path, sizeof path, "%s/.local/share/meadow", user);
    if (length <= 0)
        lib_fail(error, "there is nowhere to keep keys: set HOME, or name a directory with --home");
    else if ((size_t)length >= sizeof path)
        lib_fail(error, "the path of the home directory is too long");
    else
        lib_set_text(&home, path);
    return home;
}

static char *path_in(const char *home, const char *file, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", home, file);
    return path;
}

static bool make_directory(const char *path, char error[MEADOW_ERROR_SIZE]) {
    return durable_make_directory(path) ||
           lib_fail(error, "cannot make the directory %s: %s", path, strerror(errno));
}

static char *key_path(const char *home, const char *name, char path[PATH_MAX]) {
    char file[LONGEST_FILE_NAME];
    snprintf(file, sizeof file, "keys/%s.key", name);
    text_lower_all(file);
    return path_in(home, file, path);
}

bool home_has_key(const char *home, const char *name) {
    char path[PATH_MAX];
    return access(key_path(home, name, path), F_OK) == 0;
}

bool home_load_key(const char *home, const char *name, struct noise_keypair *keypair,
                   char error[MEADOW_ERROR_SIZE]) {
    char path[PATH_MAX], cause[MEADOW_ERROR_SIZE];
    if (!make_directory(path_in(home, "keys", path), error)) return false;
    return keyfile_load_or_create(key_path(home, name, path), keypair, cause, sizeof cause) ||
           lib_fail(error, "%s", cause);
}

/* Copies the next word of a line, cut to fit, and moves past it. A '#' ends the line. */
static char *take_word(const char **line, char word[HOST_PORT_SIZE]) {
    const char *start = *line + text_blank_span(*line), *end = start;
    while (*end && *end != '#' && !text_blank_size(end)) end++;
    snprintf(word, HOST_PORT_SIZE, "%.*s", (int)(end - start), start);
    *line = end;
    return word;
}

void home_read_last(const char *home, char name[TEXT_NAME_SIZE], char server[HOST_PORT_SIZE]) {
    char path[PATH_MAX], value[HOST_PORT_SIZE];
    struct text_file file;
    struct text_problem problem;
    struct host_port address;
    name[0] = server[0] = '\0';
    if (!text_file_open(&file, path_in(home, "last", path), &problem)) return;
    for (const char *line; (line = text_file_next(&file));) {
        const char *key = line;
        size_t key_length = strcspn(key, " \t:=");
        line += key_length + strspn(line + key_length, " \t:=");
        size_t length = strlen(take_word(&line, value));
        if (text_matches("name", key, key_length) && !text_check_name(value, length))
            memcpy(name, value, length + 1);
        if (text_matches("server", key, key_length) && address_parse(value, &address, NULL))
            host_port_format(&address, server);
    }
    text_file_close(&file);
}

void home_write_last(const char *home, const char *name, const char *server) {
    char old_name[TEXT_NAME_SIZE], old_server[HOST_PORT_SIZE], path[PATH_MAX],
        text[2 * HOST_PORT_SIZE];
    home_read_last(home, old_name, old_server);
    if (!name[0]) name = old_name;
    if (strcmp(name, old_name) == 0 && strcmp(server, old_server) == 0) return;
    snprintf(text, sizeof text, "name %s\nserver %s\n", name, server);
    durable_write(path_in(home, "last", path), text, strlen(text), true);
}

static char *note_path(const char *home, const char *name, char path[PATH_MAX]) {
    char file[LONGEST_FILE_NAME];
    snprintf(file, sizeof file, "seen/%s", name);
    text_lower_all(file);
    return path_in(home, file, path);
}

static void drop_oldest_note_if_full(const char *folder) {
    DIR *notes = opendir(folder);
    if (!notes) return;
    char oldest[NAME_MAX + 1] = "";
    time_t oldest_time = 0;
    size_t count = 0;
    for (const struct dirent *note; (note = readdir(notes));) {
        struct stat status;
        if (fstatat(dirfd(notes), note->d_name, &status, 0) != 0 || !S_ISREG(status.st_mode))
            continue;
        if (count++ && status.st_mtime >= oldest_time) continue;
        oldest_time = status.st_mtime;
        snprintf(oldest, sizeof oldest, "%s", note->d_name);
    }
    if (count >= HOME_MAX_NOTES) unlinkat(dirfd(notes), oldest, 0);
    closedir(notes);
}

void home_leave_note(const char *home, const char *name, const char *text) {
    char path[PATH_MAX];
    if (!durable_make_directory(path_in(home, "seen", path))) return;
    drop_oldest_note_if_full(path);
    durable_write(note_path(home, name, path), text, strlen(text), true);
}

bool home_take_note(const char *home, const char *name, char *text, size_t size) {
    char path[PATH_MAX];
    struct text_file file;
    struct text_problem problem;
    if (!text_file_open(&file, note_path(home, name, path), &problem)) return false;
    const char *line = text_file_next(&file);
    snprintf(text, size, "%s", line ? line : "");
    text_file_close(&file);
    return unlink(path) == 0;
}

/* The pins file, read for the sake of one server. */
struct pins {
    char path[PATH_MAX];
    int lock;
    struct buffer others;             /* Every line that is not about the server. */
    size_t mentions;                  /* Lines that are, damaged or not. */
    size_t first_damaged;             /* The number of a line, or 0. */
    char key[NOISE_FINGERPRINT_SIZE]; /* The server's first. */
};

static void read_pin(struct pins *pins, const char *line, size_t number, const char *server) {
    char word[HOST_PORT_SIZE], key[NOISE_FINGERPRINT_SIZE];
    const char *rest = line;
    struct host_port address;
    bool blank = !take_word(&rest, word)[0];
    bool named = address_parse(word, &address, NULL);
    bool ours = named && strcmp(host_port_format(&address, word), server) == 0;
    bool whole =
        named && invite_read_hex(take_word(&rest, word), key) && !take_word(&rest, word)[0];
    if (!blank && !whole && !pins->first_damaged) pins->first_damaged = number;
    if (ours && whole && !pins->key[0]) memcpy(pins->key, key, sizeof key);
    pins->mentions += ours;
    if (!ours) buffer_print(&pins->others, "%s\n", line);
}

/* Call close_pins even after a failure. */
static bool open_pins(struct pins *pins, const char *home, const char *server,
                      char error[MEADOW_ERROR_SIZE]) {
    /* Without the lock, of two clients that each pin a server at once, one would lose its pin. */
    *pins = (struct pins){.lock = open(home, O_RDONLY | O_CLOEXEC)};
    while (pins->lock >= 0 && flock(pins->lock, LOCK_EX) != 0 && errno == EINTR) continue;
    if (access(path_in(home, "known_servers", pins->path), F_OK) != 0 && errno == ENOENT)
        return true;
    struct text_file file;
    struct text_problem problem;
    char text[TEXT_PROBLEM_SIZE];
    if (!text_file_open(&file, pins->path, &problem))
        return lib_fail(error, "%s", text_problem_format(&problem, pins->path, text));
    for (const char *line; (line = text_file_next(&file));) read_pin(pins, line, file.line, server);
    text_file_close(&file);
    return true;
}

static bool save_pins(const struct pins *pins, char error[MEADOW_ERROR_SIZE]) {
    return durable_write(pins->path, pins->others.data, pins->others.size, true) ||
           lib_fail(error, "cannot write %s: %s", pins->path, strerror(errno));
}

static void close_pins(struct pins *pins) {
    buffer_free(&pins->others);
    if (pins->lock >= 0) close(pins->lock);
}

static bool add_pin(struct pins *pins, const char *server, const char *key,
                    char error[MEADOW_ERROR_SIZE]) {
    /* The damaged line may be this server's pin, so trusting a new key now would be unsafe. */
    if (pins->first_damaged)
        return lib_fail(error,
                        "%s, line %zu: expected HOST:PORT and a key of 32 hex digits; mend or "
                        "delete the line",
                        pins->path, pins->first_damaged);
    buffer_print(&pins->others, "%s %s\n", server, key);
    memcpy(pins->key, key, sizeof pins->key);
    return save_pins(pins, error);
}

bool home_pin(const char *home, const char *server, const char *key,
              char pinned[NOISE_FINGERPRINT_SIZE], char error[MEADOW_ERROR_SIZE]) {
    if (!make_directory(home, error)) return false;
    struct pins pins;
    bool known = open_pins(&pins, home, server, error) &&
                 (pins.key[0] || add_pin(&pins, server, key, error));
    memcpy(pinned, pins.key, sizeof pins.key);
    close_pins(&pins);
    return known;
}

bool home_forget(const char *home, const char *server, char error[MEADOW_ERROR_SIZE]) {
    struct pins pins;
    bool forgotten =
        open_pins(&pins, home, server, error) &&
        (pins.mentions || lib_fail(error, "no key is pinned for %s in %s", server, pins.path)) &&
        save_pins(&pins, error);
    close_pins(&pins);
    return forgotten;
}
