meadow_folder(ai games)
