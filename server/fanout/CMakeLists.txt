meadow_folder(fanout base)
