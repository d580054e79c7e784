find_package(Threads REQUIRED)
meadow_folder(meadow_client mirror wire ai record Threads::Threads)
add_subdirectory(package)
