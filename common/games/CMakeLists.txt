meadow_folder(games base text)
