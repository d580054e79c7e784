meadow_tests(admin players)
