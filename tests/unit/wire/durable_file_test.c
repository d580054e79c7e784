#include "durable_file.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* In this program, every disk is like FAT. */
int link(const char *from, const char *to) {
    (void)from, (void)to;
    errno = EPERM;
    return -1;
}

static void a_disk_without_links_still_takes_a_file_only_once(void **state) {
    (void)state;
    char directory[] = "durable-XXXXXX", path[64];
    snprintf(path, sizeof path, "%s/key", mkdtemp(directory));
    assert_true(durable_write(path, "first", 5, false));
    assert_false(durable_write(path, "second", 6, false));
    assert_int_equal(errno, EEXIST);
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_size, 5);
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(directory), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disk_without_links_still_takes_a_file_only_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
