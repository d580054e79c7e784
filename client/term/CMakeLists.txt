# macOS has no ncursesw module: its ncurses is wide already.
pkg_search_module(curses REQUIRED IMPORTED_TARGET ncursesw ncurses)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(term STATIC ${sources})
target_include_directories(term PUBLIC session commands lines screen)
target_link_libraries(term PUBLIC cli PkgConfig::curses)
target_compile_definitions(term PRIVATE NCURSES_WIDECHAR=1)
meadow_program(meadow term)
