meadow_folder(runtime core store config log wire PkgConfig::uv PkgConfig::systemd Threads::Threads)
