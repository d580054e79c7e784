meadow_folder(core_room core_account)
