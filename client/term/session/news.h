/* What a session has to tell the user. It queues each piece as a value, and whichever front end is
 * running takes them all before the session does anything more. So the queue holds only what one
 * event or one line causes, and a piece may refer to the session's room, listing or replay. */
#ifndef MEADOW_NEWS_H
#define MEADOW_NEWS_H

#include "buffer.h"
#include "describe.h"

enum { SESSION_LINE_SIZE = 2048 };

enum news_kind {
    NEWS_NOTE,    /* One thing that happened, with `text` as a sentence. */
    NEWS_PAGE,    /* Several lines, such as the rules, in the field "text". `text` is a title. */
    NEWS_ANSWER,  /* To a line of input. A refusal has the field "code", and `text`. */
    NEWS_FAILURE, /* The client is about to exit with status 1. */
    NEWS_ENTERED, /* The first state of a room. */
    NEWS_STATE,   /* A later one. */
    NEWS_YOUR_TURN,
    NEWS_LISTING,     /* The listing has a new page, whose rows have their own JSON lines. */
    NEWS_REPLAY,      /* The replay is at a new position. */
    NEWS_TABLE,       /* Like a page, but its JSON lines are those in the field "lines". */
    NEWS_TOURNAMENT,  /* The user has asked for the tournament that the session now follows. */
    NEWS_FOR_SCRIPTS, /* Has only its JSON line. */
    NEWS_REPLY,       /* `reply` answers a request that was not the session's. */
};

enum tone { TONE_NEWS, TONE_CHAT, TONE_GAME, TONE_URGENT, TONE_WARNING, TONE_QUIET };

struct news {
    enum news_kind kind;
    enum tone tone;
    json_t *fields; /* Its JSON line, or NULL. */
    struct short_text text;
    const meadow_event *reply;
};

/* Starts zeroed. */
struct news_queue {
    struct buffer waiting; /* Of struct news. */
    struct news taken;
};

/* These take over the fields. */
void news_add(struct news_queue *queue, struct news news);
void news_tell(struct news_queue *queue, enum tone tone, json_t *fields, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void news_page(struct news_queue *queue, json_t *fields, const char *title, const char *text);
void news_table(struct news_queue *queue, json_t *lines, const char *title, const char *text);
/* `code` is NULL for success. With no `line`, it is NEWS_FAILURE. */
void news_answer(struct news_queue *queue, const char *line, const char *code, const char *text);

/* The oldest, until the next call, or NULL. */
const struct news *news_take(struct news_queue *queue);
/* A field that holds text, or "". */
const char *news_field(const struct news *news, const char *name);
void news_free(struct news_queue *queue);

#endif
