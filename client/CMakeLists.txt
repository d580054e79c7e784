add_subdirectory(solo)
add_subdirectory(lib)
add_subdirectory(cli)
add_subdirectory(bot)
add_subdirectory(term)
if(NOT MEADOW_CLIENT_ONLY) # It uses epoll.
  add_subdirectory(load)
endif()
