add_subdirectory(solo)
add_subdirectory(lib)
add_subdirectory(cli)
add_subdirectory(standings)
add_subdirectory(program)
add_subdirectory(bot)
add_subdirectory(term)
if(NOT MEADOW_CLIENT_ONLY)
  add_subdirectory(load) # It uses epoll.
  add_subdirectory(ssh)  # It uses signalfd and prctl.
  add_subdirectory(throwaway) # It starts meadowd.
  add_subdirectory(game) # It runs rules as the server does.
  add_subdirectory(arena) # It starts meadowd.
endif()
if(NOT MEADOW_CLIENT_ONLY) # The server serves it.
  add_subdirectory(web)
endif()
