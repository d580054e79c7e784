#include "game_log.h"

enum {
    HEAD_BYTES = 3,
    /* What a reader gets. It holds all that one move can say. */
    MAX_READ_LINES = SCRIPT_MAX_LOG_LINES,
    MAX_READ_BYTES = SCRIPT_MAX_LOG_BYTES + MAX_READ_LINES * HEAD_BYTES,
    MAX_KEPT_BYTES = 2 * MAX_READ_BYTES,
};

static size_t line_bytes(const uint8_t *line) {
    return HEAD_BYTES + strlen((const char *)line + HEAD_BYTES) + 1;
}

static uint32_t line_ply(const uint8_t *line) {
    return line[0] | (uint32_t)line[1] << 8;
}

void game_log_add(struct buffer *log, uint32_t ply, const struct script_log *said) {
    for (const struct script_log_line *line = said->lines; line < said->lines + said->count;
         line++) {
        uint8_t head[HEAD_BYTES] = {(uint8_t)ply, (uint8_t)(ply >> 8), (uint8_t)(line->seat + 1)};
        buffer_append(log, head, sizeof head);
        buffer_append(log, said->text + line->start, strlen(said->text + line->start) + 1);
    }
    size_t dropped = 0;
    while (log->size - dropped > MAX_KEPT_BYTES) dropped += line_bytes(log->data + dropped);
    if (dropped) buffer_consume(log, dropped);
}

size_t game_log_read(const struct buffer *log, int seat, uint32_t first_ply, struct arena *arena,
                     Meadow__LogLine ***lines) {
    const uint8_t *latest[MAX_READ_LINES];
    size_t first = 0, end = 0, bytes = 0;
    for (size_t at = 0; at < log->size; at += line_bytes(log->data + at)) {
        const uint8_t *line = log->data + at;
        if (line_ply(line) < first_ply || (line[2] && line[2] != seat + 1)) continue;
        bytes += line_bytes(line);
        while (first < end && (end - first == MAX_READ_LINES || bytes > MAX_READ_BYTES))
            bytes -= line_bytes(latest[first++ % MAX_READ_LINES]);
        latest[end++ % MAX_READ_LINES] = line;
    }
    if (first == end) return 0;
    *lines = arena_messages(arena, &meadow__log_line__descriptor, end - first);
    for (size_t i = first; i < end; i++) {
        const uint8_t *line = latest[i % MAX_READ_LINES];
        Meadow__LogLine *out = (*lines)[i - first];
        out->ply = line_ply(line);
        out->is_private = line[2] != 0;
        out->text = (char *)line + HEAD_BYTES;
    }
    return end - first;
}

bool game_log_is_sound(struct bytes stored) {
    for (size_t at = 0; at < stored.size; at += line_bytes(stored.data + at))
        if (stored.size - at <= HEAD_BYTES ||
            !memchr(stored.data + at + HEAD_BYTES, '\0', stored.size - at - HEAD_BYTES) ||
            line_bytes(stored.data + at) > MAX_READ_BYTES)
            return false;
    return true;
}
