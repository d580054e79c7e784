#include "tournament_report.h"

enum { MAX_ITEMS = 100000 }; /* Of one list: more than any server keeps. */

static const char *const fields[REPORT_PARTS] = {"places", "pairings", "acts"};

void report_begin(struct tournament_report *report, const char *subject, enum report_scope scope) {
    struct short_text kept = text_of("%s", subject);
    report_free(report);
    report->subject = kept;
    report->scope = scope;
    report->part = scope == REPORT_ACTS ? MEADOW_TOURNAMENT_ACTS : MEADOW_TOURNAMENT_PLACES;
}

uint32_t report_ask(const struct tournament_report *report, meadow_client *client) {
    return meadow_get_tournament(client, report->subject.text, report->part, report->skip);
}

bool report_take(struct tournament_report *report, const meadow_data *page) {
    const char *field = fields[report->part];
    size_t count = meadow_data_count(page, field);
    meadow_data_free(report->facts);
    report->facts = meadow_data_copy(meadow_data_part(page, "tournament"));
    for (size_t i = 0; i < count; i++) {
        meadow_data *item = meadow_data_copy(meadow_data_part_at(page, field, i));
        buffer_append(&report->lists[report->part], (void *)&item, sizeof(void *));
    }
    uint32_t next = (uint32_t)meadow_data_number(page, "next");
    bool goes_on = next > report->skip && report_count(report, report->part) < MAX_ITEMS;
    report->skip = goes_on ? next : 0;
    if (goes_on) return false;
    if (report->part == MEADOW_TOURNAMENT_ACTS) return true;
    bool to_games = report->part == MEADOW_TOURNAMENT_PLACES && report->scope > REPORT_STANDINGS;
    report->part = to_games ? MEADOW_TOURNAMENT_PAIRINGS : MEADOW_TOURNAMENT_ACTS;
    if (to_games && report->scope == REPORT_LATEST_GAMES)
        report->skip = (uint32_t)meadow_data_number(report->facts, "earlier_pairings");
    return false;
}

size_t report_count(const struct tournament_report *report, enum meadow_tournament_part part) {
    return report->lists[part].size / sizeof(void *);
}

const meadow_data *report_item(const struct tournament_report *report,
                               enum meadow_tournament_part part, size_t index) {
    if (index >= report_count(report, part)) return NULL;
    return ((meadow_data **)(void *)report->lists[part].data)[index];
}

const char *report_player(const struct tournament_report *report, const meadow_data *pairing,
                          const char *seat) {
    int64_t entrant = meadow_data_number(pairing, seat);
    const meadow_data *place = NULL;
    for (size_t i = 0; entrant && (place = report_item(report, MEADOW_TOURNAMENT_PLACES, i)); i++)
        if (meadow_data_number(place, "entrant") == entrant) return meadow_data_text(place, "name");
    return entrant ? "?" : NULL;
}

void report_free(struct tournament_report *report) {
    for (int part = 0; part < REPORT_PARTS; part++) {
        for (size_t i = 0; i < report_count(report, part); i++)
            meadow_data_free((meadow_data *)report_item(report, part, i));
        buffer_free(&report->lists[part]);
    }
    meadow_data_free(report->facts);
    *report = (struct tournament_report){0};
}
