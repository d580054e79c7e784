meadow_folder(bot_parts cli program)
meadow_program(meadow-bot bot_parts)
