meadow_folder(meadow_client mirror wire ai record)
add_subdirectory(package)
