add_subdirectory(lua)
meadow_folder(rules games ai script script_bots script_replay stored_proto)
