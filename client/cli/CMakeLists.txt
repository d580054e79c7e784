meadow_folder(cli meadow_client)
