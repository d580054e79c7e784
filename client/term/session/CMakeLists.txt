meadow_folder(term_session cli)
