meadow_require(microhttpd libmicrohttpd)
meadow_folder(http players mirror record PkgConfig::microhttpd)

file(GLOB page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/http_assets.c)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake frame.html ${page_files}
  COMMENT "Embedding the page"
  VERBATIM)
target_sources(http PRIVATE ${embedded})
