meadow_folder(log text)
