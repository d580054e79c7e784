meadow_folder(store_tables store_drivers core_contract PkgConfig::sodium)
