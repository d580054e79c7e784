meadow_tests(http)
