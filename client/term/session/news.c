#include "news.h"

#include "text.h"

#include <string.h>

static json_t *clean_string(const char *text) {
    char clean[SESSION_LINE_SIZE];
    return json_string(text_clean(clean, sizeof clean, text, strlen(text)));
}

void news_add(struct news_queue *queue, struct news news) {
    buffer_append(&queue->waiting, &news, sizeof news);
}

void news_tell(struct news_queue *queue, enum tone tone, json_t *fields, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct short_text text = text_of_list(format, arguments);
    va_end(arguments);
    if (tone != TONE_CHAT && tone != TONE_GAME)
        json_object_set_new(fields, "message", clean_string(text.text));
    news_add(queue, (struct news){NEWS_NOTE, tone, fields, .text = text});
}

void news_page(struct news_queue *queue, json_t *fields, const char *title, const char *text) {
    json_object_set_new(fields, "text", json_string(text));
    news_add(queue, (struct news){NEWS_PAGE, .fields = fields, .text = text_of("%s", title)});
}

void news_table(struct news_queue *queue, json_t *lines, const char *title, const char *text) {
    json_t *fields = json_pack("{so ss?}", "lines", lines, "text", text);
    news_add(queue, (struct news){NEWS_TABLE, .fields = fields, .text = text_of("%s", title)});
}

void news_answer(struct news_queue *queue, const char *line, const char *code, const char *text) {
    /* A line comes back exactly as it was sent, if it is UTF-8. */
    json_t *echo = line ? json_string(line) : json_null();
    json_t *fields = json_pack("{ss so}", "type", code ? "error" : "ok", "line",
                               line && !echo ? clean_string(line) : echo);
    if (code) {
        json_object_set_new(fields, "code", clean_string(code));
        json_object_set_new(fields, "message", clean_string(text));
    }
    news_add(queue, (struct news){line ? NEWS_ANSWER : NEWS_FAILURE, .fields = fields,
                                  .text = text_of("%s", text)});
}

const struct news *news_take(struct news_queue *queue) {
    json_decref(queue->taken.fields);
    queue->taken.fields = NULL;
    if (queue->waiting.size == 0) return NULL;
    memcpy(&queue->taken, queue->waiting.data, sizeof queue->taken);
    buffer_consume(&queue->waiting, sizeof queue->taken);
    return &queue->taken;
}

const char *news_field(const struct news *news, const char *name) {
    const char *text = json_string_value(json_object_get(news->fields, name));
    return text ? text : "";
}

void news_free(struct news_queue *queue) {
    while (news_take(queue)) continue;
    buffer_free(&queue->waiting);
}
