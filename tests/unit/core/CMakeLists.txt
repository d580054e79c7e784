meadow_tests(simulation)
