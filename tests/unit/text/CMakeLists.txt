meadow_tests(text)
