meadow_folder(mirror games PkgConfig::jansson)
