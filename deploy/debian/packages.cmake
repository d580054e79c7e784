# One Debian package for each install component. dpkg-shlibdeps finds the libraries each needs.
set(MEADOW_MAINTAINER "Meadow maintainers <maintainers@meadow.invalid>"
    CACHE STRING "Who answers for the Debian packages")

set(debian ${CMAKE_CURRENT_LIST_DIR})
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT ${MEADOW_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "turn-based multiplayer games")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${debian}/finish_tree.cmake)
set(CPACK_MEADOW_HAS_MANUALS ${has_manuals})
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SOURCE meadow)
set(CPACK_DEBIAN_PACKAGE_SECTION net) # Not games, whose programs must be off root's path.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_CLIENT_PACKAGE_NAME meadow-client)
set(CPACK_DEBIAN_CLIENT_DESCRIPTION
    "The terminal client for a Meadow server, with a bot, a load generator and two
programs that need no server.")

set(CPACK_DEBIAN_SERVER_PACKAGE_NAME meadow-server)
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS
    "init-system-helpers (>= 1.52), systemd-standalone-sysusers | systemd-sysusers")
set(CPACK_DEBIAN_SERVER_PACKAGE_SUGGESTS meadow-client)
file(GLOB CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA ${debian}/server/*)
set(CPACK_DEBIAN_SERVER_DESCRIPTION
    "The Meadow server, its systemd units, and tools to run it and to write games.
Once installed it runs as the user meadow, and listens on loopback only.")

set(CPACK_DEBIAN_SSH_PACKAGE_NAME meadow-ssh)
string(JOIN ", " CPACK_DEBIAN_SSH_PACKAGE_DEPENDS "meadow-client (= ${PROJECT_VERSION})"
       ${CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS})
set(CPACK_DEBIAN_SSH_PACKAGE_SUGGESTS "meadow-server, ncurses-term")
file(GLOB CPACK_DEBIAN_SSH_PACKAGE_CONTROL_EXTRA ${debian}/ssh/*)
set(CPACK_DEBIAN_SSH_DESCRIPTION
    "A gateway through which people play on a Meadow server with nothing but ssh.
Once installed it runs as the user meadow-ssh, and listens on loopback only.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libmeadow0)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_CONTROL_EXTRA ${debian}/library/triggers)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION
    "The shared library through which programs sign in to a Meadow server, play
and watch.")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libmeadow-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
string(JOIN ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "libmeadow0 (= ${PROJECT_VERSION})"
       "libc6-dev | libc-dev" libjansson-dev libprotobuf-c-dev libsodium-dev libutf8proc-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SUGGESTS python3)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
    "The header, static library, pkg-config and CMake files, protocol definition
and examples for writing a Meadow client or bot.")

include(CPack)
