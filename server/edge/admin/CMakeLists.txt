meadow_folder(admin runtime record wire PkgConfig::jansson)
meadow_program(meadowctl admin)
