/* What sets the programs up: addresses, settings, the config file, invites, keys, pins and the last
 * server, and meadowctl's commands. */
#include "ctl_commands.h"
#include "fuzz.h"
#include "keyfile.h"
#include "lib_home.h"
#include "setting_sources.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static const char SERVER[] = "127.0.0.1:7337", KEY[] = "000102030405060708090a0b0c0d0e0f";
/* Names for one file, which holds the input. */
static const char *const FILE_NAMES[] = {"input", "last", "known_servers"};
static char home[PATH_MAX / 2];

static char *path_of(const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", home, name);
    return path;
}

static void remove_home(void) {
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(FILE_NAMES); i++) unlink(path_of(FILE_NAMES[i], path));
    rmdir(home);
}

static void save_input(const uint8_t *data, size_t size, char path[PATH_MAX]) {
    if (!*home) {
        const char *scratch = getenv("TMPDIR");
        snprintf(home, sizeof home, "%s/meadow-fuzz-XXXXXX", scratch ? scratch : "/tmp");
        if (!mkdtemp(home) || atexit(remove_home) != 0) abort();
    }
    char other[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(FILE_NAMES); i++) unlink(path_of(FILE_NAMES[i], other));
    FILE *file = fopen(path_of(FILE_NAMES[0], path), "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0) abort();
    for (size_t i = 1; i < COUNT_OF(FILE_NAMES); i++)
        if (link(path, path_of(FILE_NAMES[i], other)) != 0) abort();
}

static void read_home(const char *path) {
    char error[MEADOW_ERROR_SIZE], name[TEXT_NAME_SIZE], server[ADDRESS_SIZE];
    char pinned[NOISE_FINGERPRINT_SIZE], again[NOISE_FINGERPRINT_SIZE];
    struct noise_keypair keypair;
    keyfile_load_or_create(path, &keypair, error, sizeof error);
    home_read_last(home, name, server);
    assert(!*name || !text_check_name(name, strlen(name)));
    fuzz_assert_printable(server);
    if (!home_pin(home, SERVER, KEY, pinned, error)) {
        fuzz_assert_printable(error);
        return;
    }
    bool kept = home_pin(home, SERVER, "ffffffffffffffffffffffffffffffff", again, error);
    assert(kept && strcmp(pinned, again) == 0);
}

static void read_invite(const char *text) {
    char error[MEADOW_ERROR_SIZE], address[ADDRESS_SIZE], same_address[ADDRESS_SIZE];
    struct invite invite, same;
    if (address_parse(text, &invite.address, error)) address_is_loopback(&invite.address);
    if (!invite_parse(text, &invite, error)) {
        fuzz_assert_printable(error);
        return;
    }
    char *formatted = invite_format(address_format(&invite.address, address), invite.room,
                                    invite.key, invite.secret);
    bool parsed = invite_parse(formatted, &same, error);
    assert(parsed && !strcmp(address, address_format(&same.address, same_address)));
    assert(!strcmp(invite.room, same.room) && !strcmp(invite.key, same.key) &&
           !strcmp(invite.secret, same.secret));
    free(formatted);
}

static void read_address(const char *text) {
    char host[ADDRESS_TEXT_SIZE];
    uint16_t port;
    struct address_range range;
    if (address_split(text, host, &port)) assert(strlen(host) < strlen(text));
    if (address_range_parse(text, &range))
        assert(range.bits <= 128 && address_range_holds(&range, range.address));
}

static void assert_within_ranges(const struct settings *settings) {
    for (const struct setting *row = setting_table; row < setting_table + setting_count; row++) {
        const uint32_t *number = (const void *)((const char *)settings + row->offset);
        assert(row->kind > SETTING_DURATION || (*number >= row->min && *number <= row->max));
    }
}

static void read_settings(char *text, const char *path) {
    static struct settings settings;
    char problem[SETTING_PROBLEM_SIZE], *value = fuzz_split(text, '=');
    settings_preset(&settings);
    const struct setting *setting = setting_find(text, problem);
    if (setting) setting_parse(setting, &settings, value, problem);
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
    char path[PATH_MAX], *text = fuzz_string(data, size);
    fuzz_split(text, '\n');
    read_invite(text);
    read_address(text);
    read_command(text);
    save_input(data, size, path);
    read_settings(text, path);
    read_home(path);
    free(text);
    return 0;
}
