meadow_folder(script_replay script record)
