meadow_folder(rules games ai)
