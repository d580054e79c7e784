meadow_require(qrencode libqrencode)

meadow_folder(term_session cli standings PkgConfig::qrencode)
