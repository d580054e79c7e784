meadow_folder(runtime store config log wire PkgConfig::uv PkgConfig::systemd Threads::Threads)
