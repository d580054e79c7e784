# macOS has no ncursesw module: its ncurses is wide already.
pkg_search_module(curses REQUIRED IMPORTED_TARGET ncursesw ncurses)

meadow_folder(term cli base text PkgConfig::curses PkgConfig::jansson PkgConfig::utf8proc)
target_compile_definitions(term PRIVATE NCURSES_WIDECHAR=1)
meadow_program(meadow term)
