#include "allowance.h"
#include "quota.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { SECOND_US = 1000000 };

static const uint8_t HOME[16] = {[10] = 0xff, 0xff, 192, 0, 2, 1};

/* Connects, spends a second at a time for as long as it may, and leaves. */
static int spend_all(struct quotas *quotas, const uint8_t address[16], uint64_t now_ms) {
    int seconds = 0;
    struct quota *quota = quota_enter(quotas, address, 1);
    while (allowance_take(&quota->allowance, now_ms, SECOND_US, 5ULL * SECOND_US)) seconds++;
    quota_leave(quotas, quota, now_ms);
    return seconds;
}

static void an_allowance_outlasts_its_connections_until_it_is_full_again(void **unused) {
    (void)unused;
    struct quotas quotas = {0};
    assert_int_equal(spend_all(&quotas, HOME, 1000), 5);
    quotas_sweep(&quotas, 3000);
    assert_int_equal(spend_all(&quotas, HOME, 3000), 2);
    quotas_sweep(&quotas, 8001);
    assert_null(quotas.table);
}

static void an_ipv6_network_is_one_address_and_ipv4_neighbours_are_two(void **unused) {
    (void)unused;
    struct quotas quotas = {0};
    spend_all(&quotas, HOME, 0);
    spend_all(&quotas, (uint8_t[16]){0x20, 0x01, 0x0d, 0xb8, [15] = 1}, 0);
    assert_int_equal(spend_all(&quotas, (uint8_t[16]){[10] = 0xff, 0xff, 192, 0, 2, 2}, 0), 5);
    assert_int_equal(spend_all(&quotas, (uint8_t[16]){0x20, 0x01, 0x0d, 0xb8, [8] = 9}, 0), 0);
    assert_int_equal(spend_all(&quotas, (uint8_t[16]){0x20, 0x01, 0x0d, 0xb8, [7] = 1}, 0), 5);
    quotas_free(&quotas);
}

static void only_so_many_absent_addresses_are_remembered(void **unused) {
    (void)unused;
    struct quotas quotas = {0};
    for (unsigned i = 0; i < QUOTAS_MAX_REMEMBERED; i++)
        spend_all(&quotas, (uint8_t[16]){0xfd, (uint8_t)(i >> 16), (uint8_t)(i >> 8), (uint8_t)i},
                  0);
    assert_int_equal(spend_all(&quotas, HOME, 0), 5);
    assert_int_equal(spend_all(&quotas, HOME, 0), 5);
    assert_int_equal(spend_all(&quotas, (uint8_t[16]){0xfd}, 0), 0);
    quotas_free(&quotas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_allowance_outlasts_its_connections_until_it_is_full_again),
        cmocka_unit_test(an_ipv6_network_is_one_address_and_ipv4_neighbours_are_two),
        cmocka_unit_test(only_so_many_absent_addresses_are_remembered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
