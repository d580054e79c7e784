#include "json_writer.h"

#include "json.h"
#include "mirror_message.h"

#include <stdlib.h>
#include <string.h>

struct json_writer {
    Meadow__Reply *reply;
    struct record_replay *replay; /* NULL unless it is a game. */
    size_t written, count;        /* Of the list's items. */
    char *outline;                /* The whole text, but with the list empty. */
    const char *rest;             /* Of the outline, from the end of the list. */
    struct buffer text;
};

static json_t *page_json(const char *list, const char *next) {
    return json_pack("{s:[], s:s?}", list, "next", *next ? next : NULL);
}

/* Takes over `outline`. Quotes in users' text are escaped, so that cannot pass for `list_start`. */
static void start(struct json_writer *writer, json_t *outline, const char *list_start,
                  size_t count) {
    writer->outline = json_dumps(outline, JSON_COMPACT);
    json_decref(outline);
    if (!writer->outline) return;
    writer->count = count;
    writer->rest = strstr(writer->outline, list_start) + strlen(list_start);
    buffer_append(&writer->text, writer->outline, (size_t)(writer->rest - writer->outline));
}

struct json_writer *json_writer_open(const Meadow__Reply *reply, bool with_states,
                                     struct game_error *error) {
    struct json_writer *writer = allocate(sizeof *writer);
    writer->reply = message_copy(&reply->base);
    *error = (struct game_error){"damaged", "What is stored cannot be written as JSON."};
    if (reply->kind_case == MEADOW__REPLY__KIND_ROOMS) {
        start(writer, page_json("rooms", reply->rooms->next), "\"rooms\":[", reply->rooms->n_rooms);
    } else if (reply->kind_case == MEADOW__REPLY__KIND_LEADERBOARD) {
        start(writer, page_json("standings", reply->leaderboard->next), "\"standings\":[",
              reply->leaderboard->n_standings);
    } else if (reply->kind_case == MEADOW__REPLY__KIND_GAME) {
        writer->replay = allocate(sizeof *writer->replay);
        json_t *game = record_replay(reply->game, writer->replay, error)
                           ? json_of_record(reply->game, error)
                           : NULL;
        if (with_states) json_object_set_new(game, "states", json_array());
        start(writer, game, with_states ? "\"states\":[" : "",
              with_states ? writer->replay->plies + 1 : 0);
    }
    if (writer->outline) return writer;
    json_writer_free(writer);
    return NULL;
}

static json_t *item_json(const struct json_writer *writer, size_t index) {
    const Meadow__Reply *reply = writer->reply;
    if (writer->replay) return json_of_position(reply->game, writer->replay, index);
    return reply->kind_case == MEADOW__REPLY__KIND_ROOMS
               ? json_of_summary(reply->rooms->rooms[index])
               : message_json(&reply->leaderboard->standings[index]->base);
}

const struct buffer *json_writer_step(struct json_writer *writer) {
    struct buffer *text = &writer->text;
    if (writer->written == writer->count) {
        buffer_print(text, "%s\n", writer->rest);
        return text;
    }
    json_auto_t *item = item_json(writer, writer->written++);
    char *item_text = json_dumps(item, JSON_COMPACT);
    bool is_first = text->data[text->size - 1] == '[';
    if (item_text) buffer_print(text, "%s%s", is_first ? "" : ",", item_text);
    free(item_text);
    return NULL;
}

void json_writer_free(struct json_writer *writer) {
    meadow__reply__free_unpacked(writer->reply, NULL);
    buffer_free(&writer->text);
    free(writer->replay);
    free(writer->outline);
    free(writer);
}
