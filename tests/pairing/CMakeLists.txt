add_executable(swiss-trials swiss_trials.c)
target_compile_options(swiss-trials PRIVATE ${MEADOW_WARNINGS})
target_link_libraries(swiss-trials PRIVATE core_tournament)
