# Debian ships no pkg-config file for it.
find_library(WSLAY wslay REQUIRED)
meadow_folder(players edge wire ${WSLAY})
