#include "buffer.h"
#include "ctl_commands.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void a_ban_of_no_length_is_not_taken_for_one_without_end(void **state) {
    (void)state;
    static const char *const lengths[] = {"0s", "500ms", ""};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        struct ctl_request request = {.duration = lengths[i]};
        char *words[] = {"ban", "north"}, problem[CTL_PROBLEM_SIZE];
        assert_false(ctl_read(&request, words, COUNT_OF(words), problem));
    }
}

static void a_command_is_logged_as_it_was_understood(void **state) {
    (void)state;
    struct ctl_request request = {.duration = "2m"};
    char *words[] = {"ban", "192.0.2.77/24", "too", "loud"};
    char text[CTL_PROBLEM_SIZE];
    assert_true(ctl_read(&request, words, COUNT_OF(words), text));
    assert_true(ctl_describe(&request.message, text, sizeof text));
    assert_string_equal(text, "ban 192.0.2.0/24 --for 120s \"too loud\"");
}

static void a_second_name_is_not_erased_or_ignored(void **state) {
    (void)state;
    struct ctl_request request = {0};
    char *words[] = {"erase", "north", "south"};
    char problem[CTL_PROBLEM_SIZE];
    assert_false(ctl_read(&request, words, COUNT_OF(words), problem));
    assert_string_equal(problem, "usage: meadowctl [--data DIR] erase NAME");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ban_of_no_length_is_not_taken_for_one_without_end),
        cmocka_unit_test(a_command_is_logged_as_it_was_understood),
        cmocka_unit_test(a_second_name_is_not_erased_or_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
