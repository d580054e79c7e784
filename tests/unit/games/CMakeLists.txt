meadow_tests(games)
