meadow_folder(edge runtime)

add_subdirectory(players)
add_subdirectory(http)
add_subdirectory(admin)
