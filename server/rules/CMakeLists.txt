meadow_folder(rules games ai)
add_subdirectory(lua)
