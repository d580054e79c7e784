add_subdirectory(solo)
add_subdirectory(lib)
add_subdirectory(cli)
add_subdirectory(bot)
