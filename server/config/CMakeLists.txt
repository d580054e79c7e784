meadow_folder(config core log)
