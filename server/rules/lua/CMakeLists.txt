meadow_require(lua lua5.4)
meadow_folder(script view PkgConfig::lua PkgConfig::sodium PkgConfig::jansson m)
# A move makes thousands of small calls into Lua.
target_compile_options(script PRIVATE -fno-plt)
add_subdirectory(bots)
add_subdirectory(replay)
