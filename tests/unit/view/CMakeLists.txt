meadow_tests(view)
