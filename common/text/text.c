#include "text.h"

#include "text_file.h"

#include <string.h>
#include <utf8proc.h>

enum { NOT_UTF8 = -1 };

static bool is_word(const char *text, size_t length, size_t min, size_t max) {
    if (length < min || length > max) return false;
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        if (!letter && !(c >= '0' && c <= '9') && c != '-' && c != '_') return false;
    }
    return true;
}

const char *text_check_name(const char *text, size_t length) {
    if (is_word(text, length, 2, TEXT_NAME_SIZE - 1)) return NULL;
    return "A name is 2 to 20 ASCII letters, digits, '-' or '_'";
}

const char *text_check_room(const char *text, size_t length) {
    if (is_word(text, length, 1, TEXT_ROOM_SIZE - 1)) return NULL;
    return "A room's name is 1 to 40 ASCII letters, digits, '-' or '_'";
}

/* Returns the size of the first character. A byte that begins none counts as one NOT_UTF8. */
static size_t next_character(const char *text, size_t length, utf8proc_int32_t *character) {
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, character);
    if (size > 0) return (size_t)size;
    *character = NOT_UTF8;
    return 1;
}

/* Other format characters stay: emoji and several scripts are spelled with joiners and tags. */
static bool changes_direction(utf8proc_int32_t c) {
    return c == 0x061c || c == 0x200e || c == 0x200f || (c >= 0x202a && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x206f);
}

static bool is_safe(utf8proc_int32_t c) {
    if (c == NOT_UTF8 || changes_direction(c)) return false;
    utf8proc_category_t category = utf8proc_category(c);
    return category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_ZL &&
           category != UTF8PROC_CATEGORY_ZP;
}

static bool is_blank(utf8proc_int32_t c) {
    enum { EMPTY_BRAILLE = 0x2800 };
    const utf8proc_property_t *property = utf8proc_get_property(c);
    bool hangul_filler = c == 0x115f || c == 0x1160 || c == 0x3164 || c == 0xffa0;
    return property->category == UTF8PROC_CATEGORY_ZS || property->ignorable || hangul_filler ||
           c == EMPTY_BRAILLE;
}

const char *text_check_chat(const char *text, size_t length) {
    if (length >= TEXT_CHAT_SIZE) return "A message is at most 500 bytes long";
    bool visible = false;
    for (size_t at = 0; at < length;) {
        utf8proc_int32_t c;
        at += next_character(text + at, length - at, &c);
        if (!is_safe(c))
            return "A message is one line of UTF-8, with no control or direction-changing "
                   "characters";
        visible = visible || !is_blank(c);
    }
    return visible ? NULL : "A message needs at least one visible character";
}

void text_name_skeleton(const char *name, char skeleton[TEXT_NAME_SIZE]) {
    size_t length = 0;
    for (; length < TEXT_NAME_SIZE - 1 && name[length]; length++) {
        char c = text_lower(name[length]);
        if (c == 'i' || c == '1') c = 'l';
        if (c == '0') c = 'o';
        skeleton[length] = c;
    }
    skeleton[length] = '\0';
}

char *text_clean(char *out, size_t size, const char *text, size_t length) {
    if (size == 0) return out;
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        utf8proc_int32_t c;
        size_t taken = next_character(text + at, length - at, &c);
        bool safe = is_safe(c);
        size_t written = safe ? taken : 1;
        if (used + written >= size) break;
        memmove(out + used, safe ? text + at : c == '\t' ? " " : "?", written);
        used += written;
        at += taken;
    }
    out[used] = '\0';
    return out;
}

void text_describe_problem(const struct text_problem *problem, const char *path, char *out) {
    char raw[TEXT_PROBLEM_SIZE];
    text_problem_format(problem, path, raw);
    text_clean(out, TEXT_PROBLEM_SIZE, raw, strlen(raw));
}

bool text_parse_number(const char *text, uint32_t max, uint32_t *number) {
    char *end;
    unsigned long long wide = strtoull(text, &end, 10);
    *number = (uint32_t)wide;
    return *text >= '0' && *text <= '9' && !*end && wide <= max;
}

void text_lower_all(char *text) {
    for (; *text; text++) *text = text_lower(*text);
}

bool text_matches(const char *word, const void *text, size_t length) {
    if (strlen(word) != length) return false;
    for (size_t i = 0; i < length; i++)
        if (text_lower(word[i]) != text_lower(((const char *)text)[i])) return false;
    return true;
}
