add_compile_definitions(_GNU_SOURCE MEADOWD="$<TARGET_FILE:meadowd>")
include_directories(../unit/client)
meadow_tests(meadow_client)
add_dependencies(library_test meadowd)
if(NOT APPLE)
  add_test(NAME released_symbols_test
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/released_symbols_test.sh $<TARGET_FILE:meadow_shared>
                   ${PROJECT_SOURCE_DIR}/tests/compat/kept)
endif()
