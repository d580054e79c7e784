# It needs the client's commands only to warn of moves that start with one.
meadow_folder(authoring script_bots script_replay term_commands throwaway)
meadow_program(meadow-game authoring)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS first_game.lua)
file(READ first_game.lua bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(CONFIGURE OUTPUT first_game.c CONTENT "const char first_game[] = \"@bytes@\";\n" @ONLY)
target_sources(authoring PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/first_game.c)
