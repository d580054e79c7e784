# Debian ships no pkg-config file for it.
find_library(HTTP_PARSER http_parser REQUIRED)
meadow_require(md libmd)
meadow_folder(http players mirror record fanout ${HTTP_PARSER} PkgConfig::md)

set(pages ${PROJECT_SOURCE_DIR}/client/web/pages)
file(GLOB page_files CONFIGURE_DEPENDS ${pages}/*.html ${pages}/*.css ${pages}/*.js ${pages}/*.svg)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/page_files.c)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${pages}/../frame.html ${page_files}
  COMMENT "Embedding the page"
  VERBATIM)
target_sources(http PRIVATE ${embedded})
