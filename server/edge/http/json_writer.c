#include "json_writer.h"

#include <stdlib.h>

static void write_item(struct buffer *text, struct json_list *list, const struct findings *found) {
    json_auto_t *item = list->item(found, list->next++);
    char *dumped = json_dumps(item, JSON_COMPACT);
    if (dumped) buffer_print(text, "%s%s", text->data[text->size - 1] == '[' ? "" : ",", dumped);
    free(dumped);
}

bool json_writer_step(struct json_writer *writer, const struct findings *found) {
    struct json_list *list = writer->begun ? &writer->lists[writer->begun - 1] : NULL;
    if (list && list->next < list->end) {
        write_item(&writer->text, list, found);
        return false;
    }
    buffer_print(&writer->text, list ? "]," : "{");
    if (writer->begun < JSON_MAX_LISTS && writer->lists[writer->begun].name) {
        buffer_print(&writer->text, "\"%s\":[", writer->lists[writer->begun++].name);
        return false;
    }
    char *dumped = json_dumps(writer->fields, JSON_COMPACT | JSON_EMBED);
    buffer_print(&writer->text, "%s}\n", dumped ? dumped : "");
    free(dumped);
    return true;
}

void json_writer_free(struct json_writer *writer) {
    json_decref(writer->fields);
    buffer_free(&writer->text);
}
