if(NOT MEADOW_CLIENT_ONLY)
  meadow_tests(edge)
endif()
