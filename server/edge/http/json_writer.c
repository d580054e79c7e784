#include "json_writer.h"

#include <stdlib.h>

bool json_writer_step(struct json_writer *writer, const struct findings *found) {
    struct buffer *text = &writer->text;
    if (!text->size && writer->list) buffer_print(text, "{\"%s\":[", writer->list);
    bool last = !writer->list || writer->next >= writer->end;
    json_auto_t *part = last ? json_incref(writer->fields) : writer->item(found, writer->next++);
    char *dumped = json_dumps(part, JSON_COMPACT | (last ? JSON_EMBED : 0));
    if (last)
        buffer_print(text, "%s%s}\n", writer->list ? "]," : "{", dumped ? dumped : "");
    else if (dumped)
        buffer_print(text, "%s%s", text->data[text->size - 1] == '[' ? "" : ",", dumped);
    free(dumped);
    return last;
}

void json_writer_free(struct json_writer *writer) {
    json_decref(writer->fields);
    buffer_free(&writer->text);
}
