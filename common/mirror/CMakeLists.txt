meadow_folder(mirror games view PkgConfig::jansson PkgConfig::sodium)
