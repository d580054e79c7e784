meadow_require(uv libuv)
meadow_require(sqlite sqlite3)
meadow_require(inih inih)
meadow_require(systemd libsystemd)
find_package(Threads REQUIRED)

add_subdirectory(core)
add_subdirectory(log)
add_subdirectory(config)
add_subdirectory(store)
add_subdirectory(runtime)
add_subdirectory(net)

meadow_program(meadowd net)
