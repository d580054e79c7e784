meadow_folder(admin edge record wire PkgConfig::jansson)
meadow_program(meadowctl admin)
