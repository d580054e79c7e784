meadow_tests(edge)
