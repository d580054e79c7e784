meadow_folder(record games)
