#include "targets.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool has_focus(const struct targets *targets, const struct target *target) {
    return target->group == targets->focus.group &&
           strcmp(target->action, targets->focus.action) == 0;
}

void targets_begin_frame(struct targets *targets) {
    targets->count = targets->preferred = 0;
    targets->group = 0;
}

bool targets_end_frame(struct targets *targets) {
    for (size_t i = 0; i < targets->count; i++)
        if (has_focus(targets, &targets->list[i])) return false;
    bool had_focus = targets->focus.action[0];
    targets->focus =
        targets->preferred ? targets->list[targets->preferred - 1] : (struct target){0};
    return had_focus || targets->preferred;
}

bool targets_add(struct targets *targets, struct area area, const char *action, const char *hint) {
    if (targets->count == TARGETS_MAX) return false;
    struct target *target = &targets->list[targets->count++];
    *target = (struct target){.area = area, .group = targets->group};
    snprintf(target->action, sizeof target->action, "%s", action);
    snprintf(target->hint, sizeof target->hint, "%s", hint);
    if (!has_focus(targets, target)) return false;
    targets->focus = *target;
    return true;
}

void targets_set_hint(struct targets *targets, const char *hint) {
    snprintf(targets->focus.hint, sizeof targets->focus.hint, "%s", hint);
}

void targets_prefer_last(struct targets *targets) {
    if (!targets->preferred) targets->preferred = targets->count;
}

void targets_button(struct targets *targets, struct area *line, const char *label,
                    const char *action, const char *hint) {
    int width = canvas_width(label, strlen(label)) + 2;
    if (width > line->width) return;
    if (targets_add(targets, (struct area){line->top, line->left, 1, width}, action, hint))
        canvas_print(*line, 0, 0, MEADOW_COLOUR_GREEN | STYLE_BOLD | STYLE_REVERSE, ">%s<", label);
    else
        canvas_print(*line, 0, 0, MEADOW_COLOUR_GREEN, "[%s]", label);
    line->left += width + 1;
    line->width -= width + 1;
}

void targets_row(struct targets *targets, struct area area, int row, unsigned style,
                 const char *text, const char *action) {
    if (row < 0 || row >= area.height) return;
    if (targets_add(targets, (struct area){area.top + row, area.left, 1, area.width}, action,
                    action))
        canvas_print(area, row, 0, style | STYLE_REVERSE, "> %-*s", area.width, text);
    else
        canvas_print(area, row, 2, style, "%s", text);
}

/* The distance between two spans on one axis, or 0 if they overlap. */
static int gap(int start, int length, int other_start, int other_length) {
    if (other_start >= start + length) return other_start - (start + length) + 1;
    return start >= other_start + other_length ? start - (other_start + other_length) + 1 : 0;
}

/* How far `to` lies in an arrow's direction, or INT_MAX if it does not. */
static int distance(const struct target *from, const struct target *to, enum press_kind arrow) {
    struct area a = from->area, b = to->area;
    int rows = gap(a.top, a.height, b.top, b.height),
        columns = gap(a.left, a.width, b.left, b.width);
    if (arrow == PRESS_UP || arrow == PRESS_DOWN) {
        if (!rows || (b.top < a.top) != (arrow == PRESS_UP)) return INT_MAX;
        return (columns ? 10000 : 0) + rows * 200 + abs(a.left - b.left);
    }
    /* Sideways, only rows of lists reach a neighbour at another height. */
    bool both_rows = strcmp(from->action, from->hint) == 0 && strcmp(to->action, to->hint) == 0;
    if (!columns || (b.left < a.left) != (arrow == PRESS_LEFT) || (rows && !both_rows))
        return INT_MAX;
    return rows * 200 + columns;
}

static void step(struct targets *targets, enum press_kind arrow) {
    struct target from = targets->focus;
    int nearest = INT_MAX;
    for (size_t i = 0; i < targets->count; i++) {
        int far = distance(&from, &targets->list[i], arrow);
        if (far >= nearest) continue;
        nearest = far;
        targets->focus = targets->list[i];
    }
}

static void change_group(struct targets *targets, bool forward) {
    enum { GROUPS = 16 };
    int from = targets->focus.group, nearest = GROUPS;
    for (size_t i = 0; i < targets->count; i++) {
        int far = ((targets->list[i].group - from) * (forward ? 1 : -1) + GROUPS) % GROUPS;
        if (!far || far >= nearest) continue;
        nearest = far;
        targets->focus = targets->list[i];
    }
    if (targets->preferred && targets->list[targets->preferred - 1].group == targets->focus.group)
        targets->focus = targets->list[targets->preferred - 1];
}

static const char *click(struct targets *targets, struct press press) {
    for (size_t i = 0; i < targets->count; i++) {
        struct area area = targets->list[i].area;
        if (gap(area.top, area.height, press.row, 1) || gap(area.left, area.width, press.column, 1))
            continue;
        targets->focus = targets->list[i];
        return targets->focus.action;
    }
    return NULL;
}

const char *targets_press(struct targets *targets, struct press press) {
    enum press_kind kind = press.kind;
    bool arrow =
        kind == PRESS_UP || kind == PRESS_DOWN || kind == PRESS_LEFT || kind == PRESS_RIGHT;
    bool tab = kind == PRESS_TAB || kind == PRESS_BACK_TAB;
    if (kind == PRESS_CLICK) return click(targets, press);
    if (!targets->focus.action[0]) {
        if ((arrow || tab) && targets->count) targets->focus = targets->list[0];
        return NULL;
    }
    if (arrow) step(targets, kind);
    if (tab) change_group(targets, kind == PRESS_TAB);
    return kind == PRESS_ENTER || kind == PRESS_TEXT ? targets->focus.action : NULL;
}
