add_library(store_suite STATIC store_suite.c store_suite_accounts.c store_suite_rooms.c
                               store_suite_games.c)
target_include_directories(store_suite PUBLIC .)
target_compile_options(store_suite PRIVATE -Wall -Wextra -Werror)
target_link_libraries(store_suite PUBLIC store PkgConfig::cmocka)

meadow_tests(store_suite)
