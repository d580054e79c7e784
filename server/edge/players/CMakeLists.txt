meadow_folder(players runtime wire)
