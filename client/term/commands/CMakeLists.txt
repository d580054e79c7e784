meadow_folder(term_commands term_session cli)
