meadow_folder(view view_proto games PkgConfig::jansson PkgConfig::utf8proc)
