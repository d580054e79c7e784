meadow_folder(core_account core_session wire)
