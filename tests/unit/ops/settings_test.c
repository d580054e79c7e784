#include "duration.h"
#include "setting_sources.h"

#include <pwd.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

static struct settings settings;
static char problem[SETTING_PROBLEM_SIZE];

static bool read_bytes(const char *bytes, size_t size) {
    char path[] = "settings-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, bytes, size), size);
    close(file);
    settings_preset(&settings);
    bool good = settings_read_file(path, &settings, problem);
    unlink(path);
    return good;
}

static void a_file_means_the_same_however_it_was_saved(void **state) {
    (void)state;
    static const char *const files[] = {
        "[rooms]\nidle_timeout = 7ms\n[log]\nformat = json\n",
        "\xef\xbb\xbf[rooms]\r\nidle_timeout=7ms\r\n\r\n[log]\r\nformat=json",
        "[rooms]\ridle_timeout = 7ms\r[log]\rformat = json\r",
        "[ Rooms ]\n\tIDLE-TIMEOUT\t=\t7ms  \n  [LOG]# logs\n    Format: JSON\n",
        "; top\n[rooms] ; r\nidle_timeout = 7ms # short\n[log]\nformat = \"json\" ; quoted\n",
        "rooms.idle_timeout\xc2\xa0=\xc2\xa0'7ms'\n[rooms]\nlog.format = json\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (!read_bytes(files[i], strlen(files[i]))) fail_msg("%zu: %s", i, problem);
        assert_int_equal(settings.core.room_idle_ms, 7);
        assert_int_equal(settings.log.format, LOG_FORMAT_JSON);
    }
    static const char utf16[] = "\xff\xfel\0o\0g\0.\0f\0o\0r\0m\0a\0t\0=\0j\0s\0o\0n\0";
    assert_true(read_bytes(utf16, sizeof utf16 - 1));
    assert_int_equal(settings.log.format, LOG_FORMAT_JSON);
}

static void a_mistake_names_its_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"[limts]\n\nconnections = 5", "line 3: there is no setting called \"limts.connections\"; "
                                       "the nearest is \"limits.connections\""},
        {"[server]\nlevel = info", "the nearest is \"log.level\""},
        {"[log]\nlevel = warn", "line 2: log.level takes debug|info|warning|error, not \"warn\"; "
                                "the nearest is \"warning\""},
        {"[limits]\nconnections = 1,000", "line 2: limits.connections takes a whole number"},
        {"[limits]\nconnections = -1", "from 1 to"},
        {"[limits]\nconnections =", "from 1 to"},
        {"[limits]\nconnections = 1\nconnections = 2",
         "line 3: limits.connections is already set on line 2"},
        {"[limits]\nconnections 5\nother = 1", "line 2: expected KEY = VALUE"},
        {"\n[limits] connections = 5", "line 2: a section's line"},
        {"[rooms]\naway_timeout = 500",
         "its unit (ms, s, m, h or d) from 100ms to 1d, not \"500\""},
        {"[http]\nrequest_timeout = 1500ms", "takes whole seconds with a unit"},
        {"[http]\nrequest_timeout = 11m", "from 1s to 10m"},
        {"[limits]\nconnections = 4294967297", "from 1 to"},
        {"[server]\nlisten = 7337", "line 2: server.listen takes HOST:PORT"},
        {"[server]\ntrust = 10.0.0.0/33", "not \"10.0.0.0/33\""},
        {"[server]\ndata = ~no-one/plots", "line 2: server.data cannot be \"~no-one/plots\": "
                                           "there is no user called \"no-one\""},
        {"[cluster]\nnats_ca = $NOT_SET/ca.pem", "the variable \"NOT_SET\" is not set"},
        {"[server]\ndata = \"/srv/plot #1\"", "line 2: server.data starts with a quote"},
        {"[log]\nlevel = \x1b[2J", "not \"?[2J\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(read_bytes(cases[i][0], strlen(cases[i][0])));
        if (!strstr(problem, cases[i][1])) fail_msg("%zu: %s", i, problem);
    }
}

static void assert_data(const char *value, const char *expected) {
    char text[100];
    if (!read_bytes(text, (size_t)snprintf(text, sizeof text, "server.data = %s", value)))
        fail_msg("%s: %s", value, problem);
    assert_string_equal(settings.data, expected);
}

static void a_path_means_what_it_would_in_a_shell(void **state) {
    (void)state;
    setenv("HOME", "/home/north", 1);
    setenv("PLOT", "bed", 1);
    assert_data("~/plots", "/home/north/plots");
    assert_data("~", "/home/north");
    assert_data("\"~/my plots\"", "/home/north/my plots");
    assert_data("\u201c/srv/my plots\u201d", "/srv/my plots");
    assert_data("$HOME/${PLOT}s/$PLOT.d", "/home/north/beds/bed.d");
    assert_data("/srv/~/c$/plots~", "/srv/~/c$/plots~");
    char expected[SETTING_TEXT_SIZE];
    snprintf(expected, sizeof expected, "%s/plots", getpwnam("root")->pw_dir);
    assert_data("~root/plots", expected);
}

static void a_long_line_is_never_cut_in_silence(void **state) {
    (void)state;
    char text[5000] = "# ";
    memset(text + 2, 'x', sizeof text - 2);
    assert_true(read_bytes(text, sizeof text));
    text[snprintf(text, sizeof text, "server.data =")] = ' ';
    assert_false(read_bytes(text, sizeof text));
    assert_non_null(strstr(problem, "line 1: the line is too long"));
}

static void addresses_add_up_over_lines(void **state) {
    (void)state;
    static const char text[] = "[server]\ntrust = 10.1.2.3/12, ::1\ntrust = 2001:DB8::1/64\n";
    static const char *const expected[] = {"10.0.0.0/12", "::1", "2001:db8::/64"};
    assert_true(read_bytes(text, strlen(text)));
    assert_int_equal(settings.net.trusted.count, COUNT_OF(expected));
    char shown[ADDRESS_TEXT_SIZE];
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(address_range_format(&settings.net.trusted.ranges[i], shown),
                            expected[i]);
}

static void a_duration_needs_a_unit_and_must_fit(void **state) {
    (void)state;
    uint32_t count;
    assert_true(duration_parse("1w1d1h1m1s", 1000, &count));
    assert_int_equal(count, 694861);
    assert_true(duration_parse("1m1ms", 1, &count));
    assert_int_equal(count, 60001);
    static const char *const bad[] = {"",   "5",   "h",    "1ms", "-1h",   "1.5h",
                                      "1M", "1h ", "1h30", "1mo", "8000w", "18446744073709551617s"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) assert_false(duration_parse(bad[i], 1000, &count));
    char text[DURATION_TEXT_SIZE];
    assert_string_equal(duration_format(0, text), "0ms");
    assert_string_equal(duration_format(90000, text), "90s");
    assert_string_equal(duration_format(14 * 86400000ULL, text), "14d");
}

static void a_reload_reads_the_environment_where_it_now_is(void **state) {
    (void)state;
    static const struct setting_sources sources;
    setenv("MEADOWD_SERVER_DATA", "here", 1);
    assert_true(settings_load(&sources, &settings, problem));
    setenv("MEADOWD_ROOMS_AWAY_TIMEOUT", "2s", 1);
    assert_true(settings_reload(&sources, &settings, problem));
    assert_int_equal(settings.core.away_ms, 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_means_the_same_however_it_was_saved),
        cmocka_unit_test(a_mistake_names_its_line_and_cause),
        cmocka_unit_test(a_path_means_what_it_would_in_a_shell),
        cmocka_unit_test(a_long_line_is_never_cut_in_silence),
        cmocka_unit_test(a_duration_needs_a_unit_and_must_fit),
        cmocka_unit_test(a_reload_reads_the_environment_where_it_now_is),
        cmocka_unit_test(addresses_add_up_over_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
