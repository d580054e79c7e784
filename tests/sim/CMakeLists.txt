meadow_folder(simulation core_requests store config mirror record)
set_source_files_properties(rules_files.c PROPERTIES COMPILE_DEFINITIONS
                                                     RULES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
# The fuzzers should steer by the product's branches, and not pay to trace the checks.
if(MEADOW_SANITIZE MATCHES fuzzer)
  target_compile_options(simulation PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
meadow_program(meadow-sim simulation)

# The same program, with a copy of core.c that sends a batch of moves before it is committed.
set(original ${PROJECT_SOURCE_DIR}/server/core/core.c)
set(commit "commit_start(core)")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
file(READ ${original} source)
string(REPLACE "${commit}" "stage->batch.first ? (void)0 : deliver(core, &stage->outbox), ${commit}"
               source "${source}")
file(GENERATE OUTPUT hasty_core.c CONTENT "${source}")
add_executable(meadow-sim-hasty main.c ${CMAKE_CURRENT_BINARY_DIR}/hasty_core.c)
target_link_libraries(meadow-sim-hasty PRIVATE simulation)

set_target_properties(meadow-sim meadow-sim-hasty PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                             ${PROJECT_BINARY_DIR}/tests)
add_test(NAME simulation COMMAND meadow-sim --runs 12 --thorough)
add_test(NAME simulation_catches_a_planted_bug
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/planted_bug_test.sh $<TARGET_FILE:meadow-sim-hasty>)
