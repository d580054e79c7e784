meadow_folder(wire base PkgConfig::sodium)
