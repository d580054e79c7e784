if(NOT MEADOW_CLIENT_ONLY)
  meadow_tests(fair)
endif()
