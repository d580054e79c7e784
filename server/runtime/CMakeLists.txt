meadow_folder(runtime store config log PkgConfig::uv Threads::Threads)
