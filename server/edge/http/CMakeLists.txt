# Debian ships no pkg-config file for it.
find_library(HTTP_PARSER http_parser REQUIRED)
meadow_require(md libmd)
meadow_folder(http players mirror record fanout ${HTTP_PARSER} PkgConfig::md)

set(pages ${PROJECT_SOURCE_DIR}/client/web/pages)
set(bundle ${PROJECT_BINARY_DIR}/client/web/bundle)
set(assets ${bundle}/meadow.js ${bundle}/meadow.css ${pages}/icon.svg)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/page_files.c)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DASSETS=${assets}" -DSHELL=${pages}/shell.html -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake web_bundle ${pages}/shell.html ${assets}
  COMMENT "Embedding the pages"
  VERBATIM)
target_sources(http PRIVATE ${embedded})
