include_directories(../games)
meadow_tests(ai)

add_executable(bot_match bot_match.c)
set_target_properties(bot_match PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(bot_match PRIVATE ai)
