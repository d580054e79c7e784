meadow_folder(core_lobby core_room)
