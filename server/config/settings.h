/* Everything an operator can set. One table gives each setting's key, default, range and help. */
#ifndef MEADOW_SETTINGS_H
#define MEADOW_SETTINGS_H

#include "address.h"
#include "core.h"
#include "log.h"
#include "web_address.h"

#include <stdio.h>

enum { SETTING_TEXT_SIZE = 1024, SETTING_PROBLEM_SIZE = 1024, SETTING_MAX_COUNT = 128 };
enum { SETTING_BOUNDS_SIZE = 80 };

struct net_settings {
    struct address_ranges trusted, proxies;
    uint32_t frame_bytes, output_backlog_bytes;
    uint32_t connections, connections_per_address, signing_in, handshake_s, silence_s;
};

struct cluster_settings {
    char postgres[SETTING_TEXT_SIZE], nats[SETTING_TEXT_SIZE], nats_credentials[SETTING_TEXT_SIZE];
    char nats_ca[SETTING_TEXT_SIZE], nats_certificate[SETTING_TEXT_SIZE],
        nats_key[SETTING_TEXT_SIZE];
    uint32_t lease_ms;
};

struct http_settings {
    char listen[SETTING_TEXT_SIZE], metrics[SETTING_TEXT_SIZE], url[SETTING_TEXT_SIZE];
    struct address_ranges proxies;
    uint32_t connections, connections_per_address, requests_per_second, header_bytes, request_s,
        stalled_s;
};

/* Must not move: `core` points into it. */
struct settings {
    char data[SETTING_TEXT_SIZE], listen[SETTING_TEXT_SIZE], advertise[SETTING_TEXT_SIZE];
    char rules[SETTING_TEXT_SIZE];
    char web_url[WEB_ADDRESS_SIZE]; /* No setting: http_listen works it out. */
    char ssh[SETTING_TEXT_SIZE], dice_key[SETTING_TEXT_SIZE];
    struct net_settings net;
    struct http_settings http;
    struct core_settings core;
    struct cluster_settings cluster;
    struct log_settings log;
};

enum setting_kind {
    SETTING_NUMBER,   /* uint32_t */
    SETTING_DURATION, /* uint32_t: a count of `unit_ms`. */
    SETTING_CHOICE,   /* uint32_t: an index in `choices`. */
    SETTING_RANGES,   /* struct address_ranges */
    /* These are text of SETTING_TEXT_SIZE, and only a restart changes them. */
    SETTING_TEXT,
    SETTING_PATH,   /* As typed_path.h reads it. */
    SETTING_SECRET, /* Never printed. */
    SETTING_ADDRESS,
    SETTING_WEB_ADDRESS,
};

struct setting {
    const char *key; /* SECTION.NAME */
    enum setting_kind kind;
    size_t offset; /* In struct settings. */
    const char *preset;
    uint32_t min, max, unit_ms;
    bool read_once;      /* At start-up, as all text is. */
    const char *choices; /* Words with | between them. */
    const char *help;
};

extern const struct setting setting_table[];
extern const size_t setting_count;

void settings_preset(struct settings *settings);
/* Ignores case, and takes '-' for '_'. On failure `problem` gives the nearest spelling. */
const struct setting *setting_find(const char *key, char problem[SETTING_PROBLEM_SIZE]);
/* Blanks and quotes around a value do not count, wherever it comes from. Ranges add to those
 * already set. On failure nothing changes, and `problem` says why. */
bool setting_parse(const struct setting *setting, struct settings *settings, const char *typed,
                   char problem[SETTING_PROBLEM_SIZE]);
/* Writes "MIN to MAX" for a number or a duration. Returns `text`. */
char *setting_bounds(const struct setting *setting, char text[SETTING_BOUNDS_SIZE]);
void setting_reset(const struct setting *setting, struct settings *settings);
/* Writes the value as a file would give it. */
void setting_print(const struct setting *setting, const struct settings *settings, FILE *out);
bool setting_differs(const struct setting *setting, const struct settings *one,
                     const struct settings *other);
bool setting_needs_restart(const struct setting *setting);
void setting_copy(const struct setting *setting, struct settings *to, const struct settings *from);

#endif
