/* What people type and edit: addresses, invites, options and the files in their home. */
#include "cli.h"
#include "cli_time.h"
#include "client_fixture.h"
#include "durable_file.h"

#include "games.h"
#include "home.h"
#include "identity.h"

#include <sodium.h>

#define KEY "00112233445566778899aabbccddeeff"
#define OTHER "ffeeddccbbaa99887766554433221100"

static char home[SCRATCH_SIZE], error[MEADOW_ERROR_SIZE];

static int make_home(void **state) {
    (void)state;
    make_scratch(home);
    return 0;
}

static int remove_home(void **state) {
    (void)state;
    return remove_scratch(home);
}

static void addresses_have_one_spelling(void **state) {
    (void)state;
    static const struct {
        const char *typed, *spelt;
        bool loopback;
    } good[] = {
        {"Play.Example", "play.example:7337", false},
        {"127.0.0.2:080", "127.0.0.2:80", true},
        {"[::1]:9", "[::1]:9", true},
        {"[2001:DB8::1]", "[2001:db8::1]:7337", false},
        {"LOCALHOST:1", "localhost:1", true},
    };
    static const char *const bad[] = {"",    ":1",   "a:",     "a:0",   "a:65536", "a:1x",
                                      "::1", "[::1", "[::1]x", "a b:1", "a\033:1", "http://a"};
    struct host_port address;
    char text[HOST_PORT_SIZE];
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(address_parse(good[i].typed, &address, error));
        assert_string_equal(host_port_format(&address, text), good[i].spelt);
        assert_int_equal(address_is_loopback(&address), good[i].loopback);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++) assert_false(address_parse(bad[i], &address, error));
}

static void an_invite_is_read_as_pasted_and_damage_is_named(void **state) {
    (void)state;
    struct invite invite;
    assert_true(invite_parse(" MEADOW://[::1]:9/Lawn?x=1&secret=" OTHER
                             "&key=00112233445566778899AABBCCDDEEFF\r\n",
                             &invite, error));
    char *text = invite_format("[::1]:9", invite.room, invite.key, invite.secret);
    assert_string_equal(text, "meadow://[::1]:9/Lawn?key=" KEY "&secret=" OTHER);
    free(text);
    text = invite_format_tournament("a:1", "cup", KEY, "");
    assert_string_equal(text, "meadow://a:1/tournaments/cup?key=" KEY);
    assert_true(invite_parse_tournament(text, &invite, error));
    assert_string_equal(invite.room, "cup");
    assert_false(invite_parse_room(text, &invite, error));
    assert_contains(error, "tournament join");
    free(text);
    assert_false(invite_parse_tournament("meadow://a:1/tournaments?key=" KEY, &invite, error));
    assert_contains(error, "to a room");
    assert_true(
        invite_parse_room("https://a/tournaments/play/lawn#server=a&key=" KEY, &invite, error));
    static const char *const bad[][2] = {
        {"meadow://a:1/lawn", "no ?key="},
        {"meadow://a:1/lawn?key=0011", "key is not"},
        {"meadow://a:1/lawn?key=" KEY "&secret=1", "secret is not"},
        {"meadow://a:1/?key=" KEY, "room"},
        {"meadow://a:x/lawn?key=" KEY, "address"},
        {"meadow://a:1/la wn?key=" KEY, "space"},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(invite_parse(bad[i][0], &invite, error));
        assert_contains(error, bad[i][1]);
    }
}

static void save_pins(const char *text) {
    char path[2 * SCRATCH_SIZE];
    snprintf(path, sizeof path, "%s/known_servers", home);
    assert_true(durable_write(path, text, strlen(text), true));
}

static void assert_pinned(const char *server, const char *offered, const char *expected) {
    char pinned[NOISE_FINGERPRINT_SIZE];
    assert_true(home_pin(home, server, offered, pinned, error));
    assert_string_equal(pinned, expected);
}

static void pins_are_read_as_an_editor_saves_them(void **state) {
    (void)state;
    save_pins(
        "\xef\xbb\xbf# Mine\r\n\r\n\tPlay.Example\t00112233445566778899AABBCCDDEEFF # club\r\n"
        "b:2 " KEY);
    assert_pinned("play.example:7337", OTHER, KEY);
    assert_pinned("c:3", OTHER, OTHER);
    assert_true(home_forget(home, "play.example:7337", error));
    assert_false(home_forget(home, "play.example:7337", error));
    assert_pinned("play.example:7337", OTHER, OTHER);
    assert_pinned("b:2", OTHER, KEY);
    assert_pinned("c:3", KEY, OTHER);
}

static void a_damaged_pin_is_never_replaced_in_silence(void **state) {
    (void)state;
    char pinned[NOISE_FINGERPRINT_SIZE];
    save_pins("a:1 " KEY "\nb:2 0011\n");
    assert_pinned("a:1", OTHER, KEY);
    assert_false(home_pin(home, "b:2", OTHER, pinned, error));
    assert_contains(error, "known_servers, line 2");
    assert_true(home_forget(home, "b:2", error));
    assert_pinned("b:2", OTHER, OTHER);
}

static void a_seed_gives_one_key_however_the_name_is_spelt(void **state) {
    (void)state;
    meadow_config *config = meadow_config_new();
    meadow_config_set_flag(config, MEADOW_FLAG_THROWAWAY, true);
    meadow_config_set(config, MEADOW_SETTING_KEY_SEED, "seed");
    meadow_config_set(config, MEADOW_SETTING_NAME, "North");
    assert_false(meadow_config_set(config, (int)SETTING_COUNT, "from a later header"));
    assert_false(meadow_config_set_flag(config, (int)FLAG_COUNT, true));
    struct identity identity = {0};
    assert_null(identity_load(&identity, config, error));
    /* HMAC-SHA-256 of "north" under the key "seed". */
    static const char hex[] = "31157551b7858f8efb0476dd22af0fc0c34a4c973171ba323608e983bf6e4fac";
    uint8_t secret[NOISE_KEY_BYTES];
    struct noise_keypair expected;
    sodium_hex2bin(secret, sizeof secret, hex, strlen(hex), NULL, NULL, NULL);
    noise_keypair_from_secret(&expected, secret);
    assert_memory_equal(&identity.keypair, &expected, sizeof expected);
    identity_free(&identity);
    meadow_config_free(config);
}

static void the_last_name_and_server_are_read_past_what_is_unknown(void **state) {
    (void)state;
    static const char text[] = "\xef\xbb\xbfName\tnorth\r\ntheme dark\r\n\r\nserver Play.Example";
    char path[2 * SCRATCH_SIZE], name[TEXT_NAME_SIZE], server[HOST_PORT_SIZE];
    snprintf(path, sizeof path, "%s/last", home);
    assert_true(durable_write(path, text, strlen(text), true));
    home_read_last(home, name, server);
    assert_string_equal(server, "play.example:7337");
    home_write_last(home, "", "b:2");
    home_read_last(home, name, server);
    assert_string_equal(name, "north");
    assert_string_equal(server, "b:2");
    static const char edited[] = "name = south\nserver: c:3\n";
    assert_true(durable_write(path, edited, strlen(edited), true));
    home_read_last(home, name, server);
    assert_string_equal(name, "south");
    assert_string_equal(server, "c:3");
}

static void clocks_take_fractions_but_no_other_kind_of_number(void **state) {
    (void)state;
    uint32_t base_ms, increment_ms;
    assert_int_equal(cli_read_clock("0.5+2.25", &base_ms, &increment_ms), CLI_CLOCK_GOOD);
    assert_int_equal(base_ms, 30000);
    assert_int_equal(increment_ms, 2250);
    assert_int_equal(cli_read_clock(".01", &base_ms, &increment_ms), CLI_CLOCK_GOOD);
    assert_int_equal(base_ms, 600);
    assert_int_equal(increment_ms, 0);
    static const char *const bad[] = {"",    "+3",  "5+",    "-5+3",  "0+3",
                                      "1e3", "nan", "5+3+1", "1.2.3", "99999999+0"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_not_equal(cli_read_clock(bad[i], &base_ms, &increment_ms), CLI_CLOCK_GOOD);
}

static void a_clock_may_name_its_units(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint32_t base_ms, increment_ms;
    } good[] = {
        {"3s+0", 3000, 0},
        {"5m+3s", 300000, 3000},
        {"1m30s+500ms", 90000, 500},
        {"1H + 1 Min", 3600000, 60000},
        {"5:00 + 0:02.5", 300000, 2500},
        {"3|2", 180000, 2000},
        {"90 seconds", 90000, 0},
        {"0.05+0", 3000, 0},
    };
    static const char *const bad[] = {"3x+0", "s+0", "1m30+0", "5 3",
                                      "5,3",  "1:5", "1:60",   "1:00:00"};
    uint32_t base_ms, increment_ms;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_int_equal(cli_read_clock(good[i].text, &base_ms, &increment_ms), CLI_CLOCK_GOOD);
        assert_int_equal(base_ms, good[i].base_ms);
        assert_int_equal(increment_ms, good[i].increment_ms);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(cli_read_clock(bad[i], &base_ms, &increment_ms), CLI_CLOCK_UNREADABLE);
}

static void options_stand_anywhere_and_reach_the_setup(void **state) {
    (void)state;
    static const struct cli_program program = {"test", "", CLI_ROOM | CLI_GAME_OPTIONS, NULL};
    char *argv[] = {"test",   "--target=3", "play", "--target", "7",
                    "SBoard", "--clock",    "1",    "--",       "--x"};
    struct cli cli;
    cli_parse(&cli, &program, COUNT_OF(argv), argv);
    assert_int_equal(cli.word_count, 3);
    assert_string_equal(cli.words[2], "--x");
    meadow_setup *setup = cli_setup(&cli, cli.words[1], false, error);
    meadow_board *board = meadow_board_new(setup);
    assert_string_equal(meadow_board_option(board, "target"), "7");
    assert_int_equal(setup->base_ms, 60000);
    assert_true(setup->rated);
    meadow_board_free(board);
    meadow_setup_free(setup);
}

static void a_board_replays_and_draws_without_a_server(void **state) {
    (void)state;
    meadow_setup *setup = meadow_setup_new(meadow_game_find("graze"));
    meadow_board *board = meadow_board_new(setup);
    assert_true(meadow_board_play(board, 0, "a1", error));
    assert_true(meadow_board_play(board, 1, "1b", error));
    assert_false(meadow_board_play(board, 0, "1b", error));
    assert_true(meadow_board_play(board, 0, "1c", error));
    assert_int_equal(meadow_cell_marks(board, 1, 1), MEADOW_MARK_REMOVED | MEADOW_MARK_EMPTY);
    assert_string_equal(meadow_cell_move(board, 1, 1), "1b");
    assert_null(meadow_cell_move(board, 0, 0));
    assert_null(meadow_cell_move(board, 4, -1));
    meadow_board *earlier = meadow_board_copy(board, 2);
    assert_string_equal(meadow_board_compact(earlier), "001200000000");
    assert_string_equal(meadow_board_move(earlier, 0), "1a");
    assert_null(meadow_board_move(earlier, 2));
    assert_true(meadow_board_play(earlier, 0, meadow_board_suggest(earlier, "easy", 1), error));
    meadow_board_free(earlier);
    meadow_board_free(board);
    meadow_setup_free(setup);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_have_one_spelling),
        cmocka_unit_test(an_invite_is_read_as_pasted_and_damage_is_named),
        cmocka_unit_test(pins_are_read_as_an_editor_saves_them),
        cmocka_unit_test(a_damaged_pin_is_never_replaced_in_silence),
        cmocka_unit_test(a_seed_gives_one_key_however_the_name_is_spelt),
        cmocka_unit_test(the_last_name_and_server_are_read_past_what_is_unknown),
        cmocka_unit_test(clocks_take_fractions_but_no_other_kind_of_number),
        cmocka_unit_test(a_clock_may_name_its_units),
        cmocka_unit_test(options_stand_anywhere_and_reach_the_setup),
        cmocka_unit_test(a_board_replays_and_draws_without_a_server),
    };
    return cmocka_run_group_tests(tests, make_home, remove_home);
}
