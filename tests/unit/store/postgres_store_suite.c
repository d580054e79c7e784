/* Runs the suite on the database whose URI is its argument, and empties that database. */
#include "store_suite_parts.h"

#include <libpq-fe.h>
#include <stdio.h>

enum { LEASE_MS = 60000 };

static const char *uri;

static bool empty_database(char problem[STORE_PROBLEM_SIZE]) {
    PGconn *connection = PQconnectdb(uri);
    PGresult *result = PQexec(connection, "SET client_min_messages = error;"
                                          "DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    bool emptied = PQresultStatus(result) == PGRES_COMMAND_OK;
    snprintf(problem, STORE_PROBLEM_SIZE, "%s", PQerrorMessage(connection));
    PQclear(result);
    PQfinish(connection);
    return emptied;
}

static struct store *open_database(bool empty, char problem[STORE_PROBLEM_SIZE]) {
    return !empty || empty_database(problem) ? store_open_postgres(uri, LEASE_MS, problem) : NULL;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    uri = argv[1];
    int failed = store_suite_run(open_database);
    return failed + suite_run_nodes();
}
