meadow_folder(runtime store config log PkgConfig::uv PkgConfig::systemd Threads::Threads)
