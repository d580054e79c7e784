add_compile_definitions(_GNU_SOURCE)
if(NOT MEADOW_CLIENT_ONLY)
  meadow_tests(load)
endif()
