# macOS has no ncursesw module: its ncurses is wide already.
pkg_search_module(curses REQUIRED IMPORTED_TARGET GLOBAL ncursesw ncurses)

meadow_folder(term_screen term_lines PkgConfig::curses)
target_compile_definitions(term_screen PRIVATE NCURSES_WIDECHAR=1)
