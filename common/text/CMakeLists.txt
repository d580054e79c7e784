meadow_folder(text PkgConfig::utf8proc Iconv::Iconv)
