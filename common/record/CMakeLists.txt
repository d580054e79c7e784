meadow_folder(record games view PkgConfig::sodium)
