add_subdirectory(solo)
