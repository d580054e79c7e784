add_subdirectory(lua)
meadow_folder(rules games ai script script_bots stored_proto)
