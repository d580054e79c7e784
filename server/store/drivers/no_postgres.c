/* Takes the place of postgres_driver.c in a build without libpq. */
#include "store.h"

#include <stdio.h>

struct store *store_open_postgres(const char *uri, uint32_t lease_ms,
                                  char problem[STORE_PROBLEM_SIZE]) {
    (void)uri, (void)lease_ms;
    snprintf(problem, STORE_PROBLEM_SIZE,
             "this build lacks PostgreSQL; build with -DMEADOW_CLUSTER=ON");
    return NULL;
}
