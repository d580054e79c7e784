meadow_folder(store core PkgConfig::sqlite)
