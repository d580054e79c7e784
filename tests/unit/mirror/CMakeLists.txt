meadow_tests(mirror)
