add_library(store_suite STATIC store_suite.c store_suite_accounts.c store_suite_rooms.c
                               store_suite_games.c store_suite_schema.c)
target_include_directories(store_suite PUBLIC .)
target_compile_options(store_suite PRIVATE -Wall -Wextra -Werror)
target_link_libraries(store_suite PUBLIC store PkgConfig::cmocka)

meadow_tests(store_suite)

# It needs a database server, so tests/e2e/cluster/test_one_server.py runs it.
if(MEADOW_CLUSTER)
  add_executable(postgres_store_suite postgres_store_suite.c store_suite_nodes.c)
  set_target_properties(postgres_store_suite PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                        ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(postgres_store_suite PRIVATE store_suite PkgConfig::pq)
endif()
