# libmeadow as other programs get it: shared and static, each showing only meadow.h's symbols.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(parts meadow_client mirror view record ai games text wire base meadow_proto view_proto)
list(TRANSFORM parts REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)

add_library(meadow_shared SHARED ${objects})
set_target_properties(meadow_shared PROPERTIES OUTPUT_NAME meadow LINKER_LANGUAGE C
                      VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(meadow_shared PRIVATE PkgConfig::protobuf_c PkgConfig::sodium
                      PkgConfig::utf8proc PkgConfig::jansson Iconv::Iconv Threads::Threads)
if(NOT APPLE)
  set(map ${CMAKE_CURRENT_SOURCE_DIR}/meadow.map)
  # A name lookup may outlive its client, so dlclose must not unmap the code.
  target_link_options(meadow_shared PRIVATE LINKER:--version-script=${map},-z,nodelete)
  set_target_properties(meadow_shared PROPERTIES LINK_DEPENDS ${map})
endif()

# An archive does not hide symbols, so the parts become one object whose hidden symbols are local.
# Apple's linker makes them local by itself.
if(NOT APPLE)
  set(localise COMMAND ${CMAKE_OBJCOPY} --localize-hidden libmeadow.o)
endif()
add_custom_command(
  OUTPUT libmeadow.o
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o libmeadow.o "${objects}" ${localise}
  DEPENDS ${parts} COMMAND_EXPAND_LISTS)
add_library(meadow_static STATIC libmeadow.o)
set_target_properties(meadow_static PROPERTIES OUTPUT_NAME meadow LINKER_LANGUAGE C)

# These files find the prefix from where they stand, so an installed tree can be moved.
set(cmake_dir ${CMAKE_INSTALL_LIBDIR}/cmake/meadow)
file(RELATIVE_PATH includedir_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(NOT Iconv_IS_BUILT_IN)
  set(iconv_flag -liconv)
endif()
configure_file(meadow.pc.in meadow.pc @ONLY)
configure_file(meadow-config.cmake.in meadow-config.cmake @ONLY)
write_basic_package_version_file(meadow-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS meadow_shared LIBRARY COMPONENT library NAMELINK_COMPONENT development)
install(TARGETS meadow_static ARCHIVE COMPONENT development)
install(FILES ../meadow.h TYPE INCLUDE COMPONENT development)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/meadow.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
        COMPONENT development)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/meadow-config.cmake
        ${CMAKE_CURRENT_BINARY_DIR}/meadow-config-version.cmake DESTINATION ${cmake_dir}
        COMPONENT development)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/proto DESTINATION ${CMAKE_INSTALL_DATADIR}/meadow
        COMPONENT development FILES_MATCHING PATTERN *.proto)
