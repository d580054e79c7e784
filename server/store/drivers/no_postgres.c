/* Takes the place of postgres_driver.c in a build without libpq. */
#include "sql.h"

#include <stdio.h>

struct sql *sql_open_postgres(const char *uri, bool writable, uint32_t lease_ms,
                              const struct schema *schema, char problem[STORE_PROBLEM_SIZE]) {
    (void)uri, (void)writable, (void)lease_ms, (void)schema;
    snprintf(problem, STORE_PROBLEM_SIZE,
             "this build lacks PostgreSQL; build with -DMEADOW_CLUSTER=ON");
    return NULL;
}
