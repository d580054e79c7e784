#include "text.h"
#include "text_file.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* A literal and its size, NULs and all. */
#define BYTES(literal) (literal), sizeof(literal) - 1

static void names_and_rooms_are_short_ascii_words(void **unused) {
    (void)unused;
    const char *long_word = "a123456789-123456789_123456789012345678901";
    assert_null(text_check_name(long_word, 2));
    assert_null(text_check_name(long_word, 20));
    assert_non_null(text_check_name(long_word, 1));
    assert_non_null(text_check_name(long_word, 21));
    assert_null(text_check_room(long_word, 1));
    assert_null(text_check_room(long_word, 40));
    assert_non_null(text_check_room(long_word, 41));
    assert_non_null(text_check_room(NULL, 0));
    assert_non_null(text_check_name(BYTES("no rth")));
    assert_non_null(text_check_name(BYTES("nor\0th")));
    assert_non_null(text_check_name(BYTES("n\u043erth")));
}

static void names_that_look_alike_share_a_skeleton(void **unused) {
    (void)unused;
    char first[TEXT_NAME_SIZE], second[TEXT_NAME_SIZE];
    text_name_skeleton("WILLOW", first);
    text_name_skeleton("wi1l0w", second);
    assert_string_equal(first, second);
    text_name_skeleton("wallow", second);
    assert_string_not_equal(first, second);
}

static void chat_takes_accents_cjk_and_emoji(void **unused) {
    (void)unused;
    const char *messages[] = {
        "d\u00e9j\u00e0 vu, e\u0301",
        "\u8349\u5730 \uc548\ub155",
        "\U0001F469\u200d\U0001F469\u200d\U0001F467",
        "\u2764\ufe0f\U0001F44D\U0001F3FD",
        "\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
        "\u0645\u06cc\u200c\u0631\u0648\u0645",
        "\U0001FAE9", /* Newer than many copies of utf8proc. */
    };
    for (size_t i = 0; i < sizeof messages / sizeof *messages; i++) {
        char out[TEXT_CHAT_SIZE];
        size_t length = strlen(messages[i]);
        assert_null(text_check_chat(messages[i], length));
        assert_string_equal(text_clean(out, sizeof out, messages[i], length), messages[i]);
    }
}

static void unsafe_text_is_refused_as_chat_and_cleaned_for_print(void **unused) {
    (void)unused;
    const char *cases[][2] = {
        {"a\x1b[2J", "a?[2J"},
        {"a\r\nb", "a??b"},
        {"a\tb", "a b"},
        {"a\x7f", "a?"},
        {"a\xc2\x9b", "a?"},
        {"a\u2028\u2029", "a??"},
        {"a\u202ez\u202c", "a?z?"},
        {"a\u2066z\u2069", "a?z?"},
        {"a\u200f\u061c", "a??"},
        {"a\xff", "a?"},
        {"a\xc0\xaf", "a??"},
        {"a\xed\xa0\x80", "a???"},
        {"a\xe8\x8d", "a??"},
    };
    char out[32];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        size_t length = strlen(cases[i][0]);
        assert_non_null(text_check_chat(cases[i][0], length));
        assert_string_equal(text_clean(out, sizeof out, cases[i][0], length), cases[i][1]);
    }
    assert_string_equal(text_clean(out, sizeof out, BYTES("a\0b")), "a?b");
}

static void chat_is_neither_blank_nor_long(void **unused) {
    (void)unused;
    char text[501];
    memset(text, 'a', sizeof text);
    assert_null(text_check_chat(text, 500));
    assert_non_null(text_check_chat(text, 501));
    assert_non_null(text_check_chat(NULL, 0));
    assert_non_null(text_check_chat(BYTES(" \u00a0\u3000\u200b\u200d\u3164\u2800\ufe0f")));
}

static void cleaning_cuts_between_characters(void **unused) {
    (void)unused;
    char out[7];
    assert_string_equal(text_clean(out, 7, BYTES("\u8349\u5730!")), "\u8349\u5730");
    assert_string_equal(text_clean(out, 6, BYTES("\u8349\u5730!")), "\u8349");
    assert_string_equal(text_clean(out, 1, BYTES("a")), "");
}

static void assert_three_lines(const char *bytes, size_t size) {
    struct text_file file;
    struct text_problem problem;
    if (!text_file_from_bytes(&file, bytes, size, &problem)) {
        fail_msg("%s", problem.cause);
        return;
    }
    assert_string_equal(text_file_next(&file), "\u00e9");
    assert_string_equal(text_file_next(&file), "");
    assert_string_equal(text_file_next(&file), "\U0001F337");
    assert_null(text_file_next(&file));
    assert_int_equal(file.line, 3);
    text_file_close(&file);
}

static void a_file_gives_the_same_lines_however_it_was_saved(void **unused) {
    (void)unused;
    assert_three_lines(BYTES("\u00e9\n\n\U0001F337\n"));
    assert_three_lines(BYTES("\ufeff \u00e9\t\r\n\u00a0\r\n\U0001F337"));
    assert_three_lines(BYTES("\u00e9\r\r\U0001F337\r\x1a"));
    assert_three_lines(BYTES("\xff\xfe\xe9\0\r\0\n\0\n\0\x3c\xd8\x37\xdf"));
    assert_three_lines(BYTES("\xfe\xff\0\xe9\0\n\0\n\xd8\x3c\xdf\x37"));
}

static void assert_unreadable(const char *path, const char *expected) {
    struct text_file file = {0};
    struct text_problem problem = {0};
    char message[TEXT_PROBLEM_SIZE];
    assert_false(text_file_open(&file, path, &problem));
    text_file_close(&file);
    text_describe_problem(&problem, path, message);
    assert_string_equal(message, expected);
}

static void what_is_not_a_small_text_file_is_refused(void **unused) {
    (void)unused;
    assert_unreadable("/no\x1b\xff", "/no??: No such file or directory");
    assert_unreadable("/", "/: Is a directory");
    assert_unreadable("/dev/zero", "/dev/zero: is larger than 1 MiB");
    struct text_file file = {0};
    struct text_problem problem = {0};
    assert_false(text_file_from_bytes(&file, BYTES("a\r\nb\0"), &problem));
    text_file_close(&file);
    assert_int_equal(problem.line, 2);
}

static void broken_utf16_is_refused_by_its_line(void **unused) {
    (void)unused;
    struct text_file file = {0};
    struct text_problem problem = {0};
    assert_false(text_file_from_bytes(&file, BYTES("\xff\xfe\r\0\r\0\n\0\x3c\xd8!\0"), &problem));
    text_file_close(&file);
    assert_int_equal(problem.line, 3);
    assert_non_null(strstr(problem.cause, "not valid UTF-16"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_rooms_are_short_ascii_words),
        cmocka_unit_test(names_that_look_alike_share_a_skeleton),
        cmocka_unit_test(chat_takes_accents_cjk_and_emoji),
        cmocka_unit_test(unsafe_text_is_refused_as_chat_and_cleaned_for_print),
        cmocka_unit_test(chat_is_neither_blank_nor_long),
        cmocka_unit_test(cleaning_cuts_between_characters),
        cmocka_unit_test(a_file_gives_the_same_lines_however_it_was_saved),
        cmocka_unit_test(what_is_not_a_small_text_file_is_refused),
        cmocka_unit_test(broken_utf16_is_refused_by_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
