if(NOT MEADOW_CLIENT_ONLY)
  meadow_tests(admin players)
endif()
