/* Everything an operator can set. One table gives each setting's key, default, range and help. */
#ifndef MEADOW_SETTINGS_H
#define MEADOW_SETTINGS_H

#include "address.h"
#include "core.h"

enum { SETTING_TEXT_SIZE = 1024, SETTING_PROBLEM_SIZE = 512 };

struct net_settings {
    struct address_ranges trusted;
    uint32_t frame_bytes, output_backlog_bytes;
    uint32_t connections, unauthenticated, handshake_s, silence_s;
};

/* Must not move: `core` points into it. */
struct settings {
    char data[SETTING_TEXT_SIZE], listen[SETTING_TEXT_SIZE], advertise[SETTING_TEXT_SIZE];
    struct net_settings net;
    struct core_settings core;
};

enum setting_kind { SETTING_NUMBER, SETTING_TEXT, SETTING_ADDRESS, SETTING_RANGES };

struct setting {
    const char *key; /* SECTION.NAME */
    enum setting_kind kind;
    size_t offset; /* In struct settings. */
    const char *preset;
    uint32_t min, max;
    const char *help;
};

extern const struct setting setting_table[];
extern const size_t setting_count;

void settings_preset(struct settings *settings);
/* Ranges add to those already set. On failure nothing changes, and `problem` says why. */
bool settings_set(struct settings *settings, const char *key, const char *value,
                  char problem[SETTING_PROBLEM_SIZE]);

#endif
