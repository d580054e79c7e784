meadow_folder(program meadow_client)
