meadow_folder(script_bots script ai)
