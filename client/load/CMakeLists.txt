meadow_folder(load cli m)
meadow_program(meadow-load load)
