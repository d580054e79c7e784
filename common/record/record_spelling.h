/* How a record spells its names, times and dates, in both directions. */
#ifndef MEADOW_RECORD_SPELLING_H
#define MEADOW_RECORD_SPELLING_H

#include "buffer.h"

#define RECORD_TITLE "Meadow record"
#define RECORD_VERSION "1"
#define RECORD_NO_WINNER "(none)"
#define RECORD_SERVER "(server)"
#define RECORD_TICK "(tick)"

enum { RECORD_DATE_SIZE = 32 };

/* Any text as one word of printable ASCII, with %XX for other bytes and "" for no text. With
 * `spaces`, inner spaces stay. */
void record_print_word(struct buffer *out, const char *text, bool spaces);
/* The same for text that ends a line, where punctuation can stay too. */
void record_print_rest(struct buffer *out, const char *text);
/* Undoes either in place. False for a broken escape. */
bool record_parse_word(char *word);

/* Whether a later version might call a field, or a part of a player's line, by this name. */
bool record_could_be_name(const char *text, size_t length);
/* Cuts the next word off `*rest`. It is empty if there is none. */
char *record_take(char **rest, const char *separators);

/* A whole number with an optional sign. */
bool record_parse_number(const char *word, int64_t min, int64_t max, int64_t *number);

/* M:SS, and .mmm unless that is zero. */
void record_print_time(struct buffer *out, uint32_t ms);
bool record_parse_time(const char *word, uint32_t *ms);

/* YYYY-MM-DD HH:MM:SS UTC, or plain seconds for a year that has no such form. */
void record_format_date(int64_t unix_s, char text[RECORD_DATE_SIZE]);
bool record_parse_date(const char *text, int64_t *unix_s);

#endif
