add_compile_definitions(_GNU_SOURCE)
meadow_tests(load)
