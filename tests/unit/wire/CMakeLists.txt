meadow_tests(wire)
