meadow_folder(fair base)
