meadow_tests(league)
