meadow_folder(view view_proto base text PkgConfig::jansson PkgConfig::utf8proc)
