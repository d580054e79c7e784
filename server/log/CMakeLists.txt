meadow_folder(log text PkgConfig::jansson Threads::Threads)
