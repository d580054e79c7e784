meadow_folder(players edge wire)
