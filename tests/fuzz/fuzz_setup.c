/* What sets the programs up: addresses, settings, the config file, invites, keys, pins and the last
 * server, and meadowctl's commands. An input's first byte says which of them the rest is. */
#include "ctl_commands.h"
#include "fuzz.h"
#include "home.h"
#include "keyfile.h"
#include "setting_sources.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static const char SERVER[] = "127.0.0.1:7337", KEY[] = "000102030405060708090a0b0c0d0e0f";
static const char *const FILE_NAMES[] = {"input", "last", "known_servers"};
static char home[PATH_MAX / 2];

/* Waiting for the disk would take most of the time, and no parser depends on it. */
int fsync(int descriptor) { /* NOLINT(readability-inconsistent-declaration-parameter-name) */
    (void)descriptor;
    return 0;
}

static char *path_of(const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", home, name);
    return path;
}

static void remove_home(void) {
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(FILE_NAMES); i++) unlink(path_of(FILE_NAMES[i], path));
    rmdir(home);
}

static char *save_as(const char *name, const uint8_t *data, size_t size) {
    static char path[PATH_MAX];
    if (!*home) {
        const char *scratch = getenv("TMPDIR");
        snprintf(home, sizeof home, "%s/meadow-fuzz-XXXXXX", scratch ? scratch : "/tmp");
        if (!mkdtemp(home) || atexit(remove_home) != 0) abort();
    }
    /* A new file each time: some file systems write out one that was truncated. */
    unlink(path_of(name, path));
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0) abort();
    return path;
}

static void read_key(const char *path) {
    char error[MEADOW_ERROR_SIZE];
    struct noise_keypair keypair;
    if (!keyfile_load_or_create(path, &keypair, error, sizeof error))
        assert(strstr(error, "damaged"));
}

static void read_last(void) {
    char name[TEXT_NAME_SIZE], server[HOST_PORT_SIZE];
    home_read_last(home, name, server);
    assert(!*name || !text_check_name(name, strlen(name)));
    fuzz_assert_printable(server);
}

static void read_pins(void) {
    char error[MEADOW_ERROR_SIZE], pinned[NOISE_FINGERPRINT_SIZE], again[NOISE_FINGERPRINT_SIZE];
    if (!home_pin(home, SERVER, KEY, pinned, error)) {
        fuzz_assert_printable(error);
        return;
    }
    bool kept = home_pin(home, SERVER, "ffffffffffffffffffffffffffffffff", again, error);
    assert(kept && strcmp(pinned, again) == 0);
}

static void read_invite(const char *text) {
    char error[MEADOW_ERROR_SIZE], address[HOST_PORT_SIZE], same_address[HOST_PORT_SIZE];
    struct invite invite, same;
    if (address_parse(text, &invite.address, error)) address_is_loopback(&invite.address);
    if (!invite_parse(text, &invite, error)) {
        fuzz_assert_printable(error);
        return;
    }
    char *formatted = invite_format(host_port_format(&invite.address, address), invite.room,
                                    invite.key, invite.secret);
    bool parsed = invite_parse(formatted, &same, error);
    assert(parsed && !strcmp(address, host_port_format(&same.address, same_address)));
    assert(!strcmp(invite.room, same.room) && !strcmp(invite.key, same.key) &&
           !strcmp(invite.secret, same.secret));
    free(formatted);
}

static void read_address(const char *text) {
    struct host_port parts;
    struct address_range range;
    if (host_port_parse(text, 0, &parts)) assert(strlen(parts.host) < strlen(text));
    if (address_range_parse(text, &range))
        assert(range.bits <= 128 && address_range_holds(&range, range.address));
}

static void assert_within_ranges(const struct settings *settings) {
    for (const struct setting *row = setting_table; row < setting_table + setting_count; row++) {
        const uint32_t *number = (const void *)((const char *)settings + row->offset);
        assert(row->kind > SETTING_DURATION || (*number >= row->min && *number <= row->max));
    }
}

static struct settings fresh_settings(void) {
    static struct settings presets;
    if (!*presets.listen) settings_preset(&presets);
    return presets;
}

static void read_flag(char *text) {
    struct settings settings = fresh_settings();
    char problem[SETTING_PROBLEM_SIZE], *value = fuzz_split(text, '=');
    const struct setting *setting = setting_find(text, problem);
    if (setting) setting_parse(setting, &settings, value, problem);
    assert_within_ranges(&settings);
    read_address(value);
}

static void read_config(const char *path) {
    struct settings settings = fresh_settings();
    char problem[SETTING_PROBLEM_SIZE];
    if (!settings_read_file(path, &settings, problem)) assert(strstr(problem, path));
    assert_within_ranges(&settings);
}

static void read_command(const char *text) {
    static struct ctl_request request;
    char problem[CTL_PROBLEM_SIZE], description[CTL_TEXT_SIZE], *words[8];
    char *copy = fuzz_string((const uint8_t *)text, strlen(text)), *rest = fuzz_split(copy, ' ');
    size_t count = 0;
    request = (struct ctl_request){.duration = *copy ? copy : NULL};
    for (; *rest && count < COUNT_OF(words); rest = fuzz_split(rest, ' ')) words[count++] = rest;
    if (count && ctl_read(&request, words, count, problem) && request.command->action)
        ctl_describe(&request.message, description, sizeof description);
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size--) return 0;
    uint8_t kind = *data++;
    char *text = fuzz_string(data, size);
    fuzz_split(text, '\n');
    if (kind == 'i') read_invite(text);
    if (kind == 'f') read_flag(text);
    if (kind == 'm') read_command(text);
    if (kind == 'c') read_config(save_as("input", data, size));
    if (kind == 'k') read_key(save_as("input", data, size));
    if (kind == 'l') save_as("last", data, size), read_last();
    if (kind == 'p') save_as("known_servers", data, size), read_pins();
    free(text);
    return 0;
}
