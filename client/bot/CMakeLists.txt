meadow_program(meadow-bot cli)
