add_compile_definitions(SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
meadow_tests(script_bots)
