meadow_folder(league cli program standings throwaway script_bots m)
meadow_program(meadow-arena league)
