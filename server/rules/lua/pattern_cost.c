#include "pattern_cost.h"

#include <ctype.h>
#include <lauxlib.h>

/* As in Lua. */
enum { MAX_CAPTURES = 32, MAX_NESTING = 200 };

struct capture {
    const char *start, *end; /* `end` is NULL while it is open. */
    bool is_position;
};

struct walk {
    lua_State *lua;
    const char *subject, *subject_end, *pattern_end;
    struct capture captures[MAX_CAPTURES];
    int capture_count, nesting;
    bool malformed;
};

/* A part of a pattern that stands for one character: `x`, `.`, `%a` or `[a-z]`. */
struct single {
    const char *start, *end;
};

static const char *follow(struct walk *walk, const char *at, const char *pattern);

/* Counts as a match, which unwinds the walk at once. */
static const char *give_up(struct walk *walk) {
    walk->malformed = true;
    return walk->subject_end;
}

static bool escape_accepts(char escaped, int c) {
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    int letter = (unsigned char)escaped;
    const char *known = letter ? strchr(letters, tolower(letter)) : NULL;
    if (!known && tolower(letter) != 'z') return letter == c;
    bool is_member = known ? tests[known - letters](c) != 0 : c == 0;
    return is_member == (islower(letter) != 0);
}

static bool set_accepts(struct single set, int c) {
    bool is_complement = set.start[1] == '^';
    const char *close = set.end - 1;
    for (const char *at = set.start + 1 + is_complement; at < close; at++) {
        bool is_member = (unsigned char)*at == c;
        if (*at == '%') {
            is_member = escape_accepts(*++at, c);
        } else if (at[1] == '-' && at + 2 < close) {
            is_member = (unsigned char)at[0] <= c && c <= (unsigned char)at[2];
            at += 2;
        }
        if (is_member) return !is_complement;
    }
    return is_complement;
}

static bool accepts(struct walk *walk, struct single single, const char *at) {
    sandbox_charge(walk->lua, (uint64_t)(single.end - single.start));
    if (at >= walk->subject_end) return false;
    if (*single.start == '[') return set_accepts(single, (unsigned char)*at);
    if (*single.start == '%') return escape_accepts(single.start[1], (unsigned char)*at);
    return *single.start == '.' || *single.start == *at;
}

/* Its `end` is NULL if the pattern stops short. */
static struct single single_at(const struct walk *walk, const char *start) {
    const char *last = start + (*start == '%');
    if (*start == '[') {
        last += start[1] == '^' ? 2 : 1;
        /* The first member may be a bracket. */
        do last += last < walk->pattern_end && *last == '%' ? 2 : 1;
        while (last < walk->pattern_end && *last != ']');
    }
    return (struct single){start, last < walk->pattern_end ? last + 1 : NULL};
}

static const char *open_capture(struct walk *walk, const char *at, const char *rest) {
    if (walk->capture_count == MAX_CAPTURES) return give_up(walk);
    bool is_position = *rest == ')';
    walk->captures[walk->capture_count++] =
        (struct capture){at, is_position ? at : NULL, is_position};
    const char *end = follow(walk, at, rest + is_position);
    walk->capture_count--;
    return end;
}

static const char *close_capture(struct walk *walk, const char *at, const char *rest) {
    int open = walk->capture_count - 1;
    while (open >= 0 && walk->captures[open].end) open--;
    if (open < 0) return give_up(walk);
    walk->captures[open].end = at;
    const char *end = follow(walk, at, rest);
    walk->captures[open].end = NULL;
    return end;
}

/* The next three take %1, %bxy and %f[set]. Each moves `*pattern` on, and returns where the subject
 * goes on, or NULL. */

static const char *pass_copy(struct walk *walk, const char *at, const char **pattern) {
    int index = (*pattern)[1] - '1';
    *pattern += 2;
    if (index < 0 || index >= walk->capture_count || !walk->captures[index].end)
        return give_up(walk);
    const struct capture *capture = &walk->captures[index];
    size_t length = (size_t)(capture->end - capture->start);
    if (capture->is_position || length > (size_t)(walk->subject_end - at)) return NULL;
    sandbox_charge(walk->lua, length);
    return memcmp(capture->start, at, length) == 0 ? at + length : NULL;
}

static const char *pass_balanced(struct walk *walk, const char *at, const char **pattern) {
    if (walk->pattern_end - *pattern < 4) return give_up(walk);
    char open = (*pattern)[2], close = (*pattern)[3];
    *pattern += 4;
    if (at == walk->subject_end || *at != open) return NULL;
    for (size_t depth = 1; ++at < walk->subject_end;) {
        sandbox_charge(walk->lua, 1);
        if (*at == close && --depth == 0) return at + 1;
        if (*at != close && *at == open) depth++;
    }
    return NULL;
}

static const char *pass_frontier(struct walk *walk, const char *at, const char **pattern) {
    if ((*pattern)[2] != '[') return give_up(walk);
    struct single set = single_at(walk, *pattern + 2);
    if (!set.end) return give_up(walk);
    *pattern = set.end;
    sandbox_charge(walk->lua, (uint64_t)(set.end - set.start));
    int before = at == walk->subject ? 0 : (unsigned char)at[-1];
    return !set_accepts(set, before) && set_accepts(set, (unsigned char)*at) ? at : NULL;
}

/* Takes a single that is followed by '*', '+' or '-', and all that comes after. */
static const char *repeat(struct walk *walk, const char *at, struct single single) {
    const char *rest = single.end + 1, *end = NULL;
    if (*single.end == '-') {
        while (!(end = follow(walk, at, rest)) && accepts(walk, single, at)) at++;
        return end;
    }
    ptrdiff_t count = 0, least = *single.end == '+';
    while (accepts(walk, single, at + count)) count++;
    for (; !end && count >= least; count--) end = follow(walk, at + count, rest);
    return end;
}

static const char *follow_parts(struct walk *walk, const char *at, const char *pattern) {
    while (at && !walk->malformed && pattern < walk->pattern_end) {
        sandbox_charge(walk->lua, 1);
        if (*pattern == '(') return open_capture(walk, at, pattern + 1);
        if (*pattern == ')') return close_capture(walk, at, pattern + 1);
        if (*pattern == '$' && pattern + 1 == walk->pattern_end)
            return at == walk->subject_end ? at : NULL;

        int escaped = *pattern == '%' ? (unsigned char)pattern[1] : 0;
        if (escaped == 'b' || escaped == 'f' || isdigit(escaped)) {
            at = escaped == 'b'   ? pass_balanced(walk, at, &pattern)
                 : escaped == 'f' ? pass_frontier(walk, at, &pattern)
                                  : pass_copy(walk, at, &pattern);
            continue;
        }

        struct single single = single_at(walk, pattern);
        if (!single.end) return give_up(walk);
        char suffix = *single.end;
        bool accepted = accepts(walk, single, at);
        if (accepted && (suffix == '*' || suffix == '+' || suffix == '-'))
            return repeat(walk, at, single);
        if (suffix == '?' || suffix == '*' || suffix == '-') {
            pattern = single.end + 1;
            const char *end = accepted ? follow(walk, at + 1, pattern) : NULL;
            if (end) return end;
        } else {
            pattern = single.end;
            at = accepted ? at + 1 : NULL;
        }
    }
    return at;
}

/* Where a match of the rest of the pattern ends, or NULL. */
static const char *follow(struct walk *walk, const char *at, const char *pattern) {
    if (++walk->nesting > MAX_NESTING) luaL_error(walk->lua, "pattern too complex");
    sandbox_charge(walk->lua, 1);
    const char *end = follow_parts(walk, at, pattern);
    walk->nesting--;
    return end;
}

size_t pattern_charge(lua_State *lua, const struct pattern_search *search) {
    struct walk walk = {.lua = lua,
                        .subject = search->subject,
                        .subject_end = search->subject + search->subject_length,
                        .pattern_end = search->pattern + search->pattern_length};
    bool anchored = search->may_anchor && *search->pattern == '^';
    const char *last_end = NULL;
    lua_Integer matches = 0;
    for (size_t at = search->start;
         at <= search->subject_length && matches < search->max_matches;) {
        const char *end = follow(&walk, walk.subject + at, search->pattern + anchored);
        if (walk.malformed) break;
        if (end && end != last_end) {
            matches++;
            last_end = end;
            at = (size_t)(end - walk.subject);
        } else {
            at++;
        }
        if (anchored) break;
    }
    return (size_t)matches;
}
