#include "ctl_output.h"

#include "address.h"
#include "batch.h"
#include "record.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CELL_SIZE = 512 };

static char *format_time(int64_t unix_s, char text[CELL_SIZE]) {
    struct tm parts;
    if (unix_s != ADMIN_FOR_EVER && gmtime_r(&(time_t){unix_s}, &parts))
        strftime(text, CELL_SIZE, "%Y-%m-%dT%H:%M:%SZ", &parts);
    else
        snprintf(text, CELL_SIZE, "forever");
    return text;
}

static const char *format_range(const Meadow__AddressRange *wire, char text[CELL_SIZE]) {
    struct address_range range;
    return address_range_from_wire(wire, &range) ? address_range_format(&range, text) : "?";
}

/* For a table, so a long list is cut. */
static const char *format_names(const Meadow__AdminNames *list, char text[CELL_SIZE]) {
    char joined[CELL_SIZE] = "";
    for (size_t i = 0, used = 0; i < list->n_names; i++) {
        bool fits = used + strlen(list->names[i]) + sizeof ",,..." <= CELL_SIZE;
        used += (size_t)snprintf(joined + used, CELL_SIZE - used, "%s%s", i ? "," : "",
                                 fits ? list->names[i] : "...");
        if (!fits) break;
    }
    return text_clean(text, CELL_SIZE, joined, strlen(joined));
}

static const char *format_cell(const Meadow__AdminCell *cell, char text[CELL_SIZE]) {
    switch (cell->kind_case) {
    case MEADOW__ADMIN_CELL__KIND_TEXT:
        return text_clean(text, CELL_SIZE, cell->text, strlen(cell->text));
    case MEADOW__ADMIN_CELL__KIND_NUMBER:
        snprintf(text, CELL_SIZE, "%llu", (unsigned long long)cell->number);
        return text;
    case MEADOW__ADMIN_CELL__KIND_FLAG:
        return cell->flag ? "yes" : "no";
    case MEADOW__ADMIN_CELL__KIND_TIME_UNIX:
        return format_time(cell->time_unix, text);
    case MEADOW__ADMIN_CELL__KIND_RANGE:
        return format_range(cell->range, text);
    case MEADOW__ADMIN_CELL__KIND_NAMES:
        return format_names(cell->names, text);
    default:
        return "";
    }
}

static json_t *time_json(int64_t unix_s) {
    char text[CELL_SIZE];
    return unix_s == ADMIN_FOR_EVER ? json_null() : json_string(format_time(unix_s, text));
}

static json_t *names_json(const Meadow__AdminNames *list) {
    json_t *names = json_array();
    for (size_t i = 0; i < list->n_names; i++)
        json_array_append_new(names, json_string(list->names[i]));
    return names;
}

static json_t *cell_json(const Meadow__AdminCell *cell) {
    char text[CELL_SIZE];
    switch (cell->kind_case) {
    case MEADOW__ADMIN_CELL__KIND_NUMBER:
        return json_integer((json_int_t)cell->number);
    case MEADOW__ADMIN_CELL__KIND_FLAG:
        return json_boolean(cell->flag);
    case MEADOW__ADMIN_CELL__KIND_TIME_UNIX:
        return time_json(cell->time_unix);
    case MEADOW__ADMIN_CELL__KIND_NAMES:
        return names_json(cell->names);
    case MEADOW__ADMIN_CELL__KIND_TEXT:
    case MEADOW__ADMIN_CELL__KIND_RANGE:
        return json_string(format_cell(cell, text));
    default:
        return json_null();
    }
}

static void print_json(json_t *object) {
    json_dumpf(object, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(object);
}

static void print_json_rows(const Meadow__AdminReply *reply) {
    for (size_t first = 0; first + reply->n_columns <= reply->n_cells; first += reply->n_columns) {
        json_t *row = json_object();
        for (size_t i = 0; i < reply->n_columns; i++)
            json_object_set_new(row, reply->columns[i], cell_json(reply->cells[first + i]));
        print_json(row);
    }
}

static void print_table(const Meadow__AdminReply *reply) {
    const size_t columns = reply->n_columns;
    int *widths = allocate(columns * sizeof *widths);
    char text[CELL_SIZE];
    for (int printing = 0; printing < 2; printing++) {
        for (size_t i = 0; i < columns + reply->n_cells; i++) {
            const char *cell =
                i < columns ? reply->columns[i] : format_cell(reply->cells[i - columns], text);
            int *width = &widths[i % columns], length = (int)strlen(cell);
            if (!printing)
                *width = length > *width ? length : *width;
            else if (i % columns == columns - 1)
                puts(*cell ? cell : "-");
            else
                printf("%-*s  ", *width, *cell ? cell : "-");
        }
    }
    free(widths);
}

static void print_one_row_downwards(const Meadow__AdminReply *reply) {
    char text[CELL_SIZE];
    size_t width = 0;
    for (size_t i = 0; i < reply->n_columns; i++)
        if (strlen(reply->columns[i]) > width) width = strlen(reply->columns[i]);
    for (size_t i = 0; i < reply->n_columns && i < reply->n_cells; i++)
        printf("%-*s  %s\n", (int)width, reply->columns[i], format_cell(reply->cells[i], text));
}

static void print_list(const Meadow__AdminReply *reply, bool json) {
    if (json)
        print_json_rows(reply);
    else if (reply->effect->action != MEADOW__ACTION__ACTION_STATUS)
        print_table(reply);
    else
        print_one_row_downwards(reply);
    if (reply->more) fputs("meadowctl: there are more; raise --limit to see them\n", stderr);
}

static void print_outcome(const Meadow__AdminReply *reply) {
    const Meadow__AdminCommand *effect = reply->effect;
    char address[CELL_SIZE], until[CELL_SIZE];
    const char *target = effect->range ? format_range(effect->range, address) : effect->name;
    unsigned long long dropped = reply->dropped;
    format_time(effect->until_unix, until);
    if (effect->until_unix == ADMIN_FOR_EVER) snprintf(until, sizeof until, "lifted");
    switch (effect->action) {
    case MEADOW__ACTION__ACTION_KICK:
        printf("Kicked %s. Connections closed: %llu.\n", target, dropped);
        break;
    case MEADOW__ACTION__ACTION_MUTE:
        printf("Muted %s until %s.\n", target, until);
        break;
    case MEADOW__ACTION__ACTION_BAN:
        printf("Banned %s%s%s until %s. Connections closed: %llu.\n", effect->name,
               *effect->name && effect->range ? " and " : "", effect->range ? target : "", until,
               dropped);
        break;
    case MEADOW__ACTION__ACTION_UNMUTE:
        printf("Lifted the mute on %s.\n", target);
        break;
    case MEADOW__ACTION__ACTION_UNBAN:
        printf("Lifted the ban on %s.\n", target);
        break;
    case MEADOW__ACTION__ACTION_CLOSE:
        printf("Closed the room %s.\n", target);
        break;
    case MEADOW__ACTION__ACTION_ERASE:
        printf("Erased %s. Older backups and logs still hold the name.\n", target);
        break;
    case MEADOW__ACTION__ACTION_REKEY:
        printf("Revoked the keys of %s. Until %s, this signs one new device in:\n"
               "  meadow --name %s --link-code %s\n",
               target, until, target, reply->code);
        break;
    case MEADOW__ACTION__ACTION_SIGNUP_CODE:
        puts(reply->code);
        fprintf(stderr, "Valid until %s, for meadow --signup-code. Uses: %u.\n", until,
                effect->count ? effect->count : 1);
        break;
    case MEADOW__ACTION__ACTION_RELOAD:
        puts("Reloaded the settings. The server's log says what changed.");
        if (*effect->text) printf("Skipped %s\n", effect->text);
        break;
    case MEADOW__ACTION__ACTION_DRAIN:
        puts("The server has saved everything and stopped.");
        break;
    default:
        puts("Done.");
    }
}

/* The server then does only an erasure's last step, and keeps the name. */
static bool found_nothing_to_erase(const Meadow__AdminCommand *effect) {
    return effect->action == MEADOW__ACTION__ACTION_COMPACT && *effect->name;
}

bool ctl_print_record(const Meadow__AdminReply *reply, bool json) {
    struct arena arena = {0};
    const Meadow__GameRecord *record = arena_decode(&arena, &meadow__game_record__descriptor,
                                                    reply->record.data, reply->record.len);
    bool sound = record && record->result;
    if (!sound)
        fputs("meadowctl: that game's record is damaged\n", stderr);
    else if (json)
        print_json(json_pack("{ss}", "record", record_format(&arena, record)));
    else
        fputs(record_format(&arena, record), stdout);
    arena_free(&arena);
    return sound;
}

void ctl_print_reply(const Meadow__AdminReply *reply, bool json) {
    if (reply->n_columns) {
        print_list(reply, json);
    } else if (json) {
        json_t *object = json_pack("{sI}", "connections_closed", (json_int_t)reply->dropped);
        if (*reply->code) json_object_set_new(object, "code", json_string(reply->code));
        if (reply->effect->until_unix)
            json_object_set_new(object, "until", time_json(reply->effect->until_unix));
        char address[CELL_SIZE];
        if (reply->effect->range && *reply->effect->name)
            json_object_set_new(object, "address",
                                json_string(format_range(reply->effect->range, address)));
        if (reply->effect->action == MEADOW__ACTION__ACTION_RELOAD && *reply->effect->text)
            json_object_set_new(object, "skipped", json_string(reply->effect->text));
        if (found_nothing_to_erase(reply->effect))
            json_object_set_new(object, "found", json_false());
        print_json(object);
    } else if (found_nothing_to_erase(reply->effect)) {
        printf("No account is called %s. If it was being erased, that is now done.\n",
               reply->effect->name);
    } else {
        print_outcome(reply);
    }
}
