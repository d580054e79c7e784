/* What the files of the suite share. */
#ifndef MEADOW_STORE_SUITE_PARTS_H
#define MEADOW_STORE_SUITE_PARTS_H

#include "store_suite.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { SUITE_START_S = 1800000000 };

/* The time of the next commit. */
extern int64_t suite_unix_s;

struct store *suite_store(void);
uint32_t suite_node(void);
/* Opens the same database a second time. */
struct store *suite_open_another(char problem[STORE_PROBLEM_SIZE]);

/* Operations and their answers last until the end of the test. */
struct batch *suite_batch(void);
struct op *suite_add(enum op_kind kind);
void suite_commit(void);
/* Commits the batch, and gives the outcome of one of its operations. */
enum outcome suite_outcome(struct op *op);
/* Closes the store, opens it again and begins a run. Returns the boot number. */
uint32_t suite_restart(void);

/* The key is 32 bytes of that value. */
struct op *suite_login(enum op_kind kind, const char *name, uint8_t key);
int64_t suite_account(const char *name, uint8_t key);
/* Adds an operation on an unfinished, listed room whose record is its key. */
struct op *suite_room(enum op_kind kind, uint64_t id, const char *key, uint64_t epoch);
/* Creates such a room, and returns its epoch. */
uint64_t suite_create(uint64_t id, const char *key);

int suite_set_up(void **state);
int suite_tear_down(void **state);
#define SUITE_TEST(test) cmocka_unit_test_setup_teardown(test, suite_set_up, suite_tear_down)

int suite_run_accounts(void);
int suite_run_rooms(void);
int suite_run_games(void);
int suite_run_schema(void);
/* Only for a database that several servers can share. */
int suite_run_nodes(void);

#endif
