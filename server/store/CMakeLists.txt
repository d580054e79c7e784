add_subdirectory(drivers)
add_subdirectory(tables)
add_subdirectory(leases)
meadow_folder(store store_leases PkgConfig::sqlite)
