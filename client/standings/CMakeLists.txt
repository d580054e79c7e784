meadow_folder(standings meadow_client m)
