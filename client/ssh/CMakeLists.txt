meadow_require(libssh libssh>=0.10)
meadow_require(ssh_systemd libsystemd)
meadow_require(tinfo tinfo)
meadow_folder(ssh_gateway cli PkgConfig::libssh PkgConfig::ssh_systemd PkgConfig::tinfo)
# Without the second, libssh declares old names, such as buffer_free, that clash with ours.
target_compile_definitions(ssh_gateway PUBLIC _GNU_SOURCE LIBSSH_LEGACY_0_4)
meadow_program(meadow-ssh ssh_gateway)
add_dependencies(meadow-ssh meadow)
