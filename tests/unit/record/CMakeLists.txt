include_directories(../games)
meadow_tests(record)
