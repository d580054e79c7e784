# What `cmake --install` puts beside libmeadow. Everything goes under the prefix.
include(GNUInstallDirs)

find_program(SCDOC scdoc)
if(SCDOC AND NOT CMAKE_CROSSCOMPILING)
  set(has_manuals ON)
else()
  message(STATUS "No manual pages: they need scdoc, and programs that run on this machine")
endif()

# Installs a program with its manual page, if this build has that program.
function(meadow_install program section component)
  if(NOT TARGET ${program})
    return()
  endif()
  install(TARGETS ${program} COMPONENT ${component})
  if(program MATCHES "^meadow")
    install(FILES completion/meadow.bash RENAME ${program} COMPONENT ${component}
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    configure_file(completion/meadow.zsh _${program} @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_${program} COMPONENT ${component}
            DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  endif()
  if(has_manuals)
    set(page ${program}.${section})
    set(man ${CMAKE_CURRENT_SOURCE_DIR}/man)
    add_custom_command(OUTPUT ${page}
                       COMMAND ${man}/render ${SCDOC} $<TARGET_FILE:${program}> ${man}/${page}.scd ${page}
                       DEPENDS ${program} man/${page}.scd man/render man/from_help.awk VERBATIM)
    add_custom_target(${program}_manual ALL DEPENDS ${page})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${page} COMPONENT ${component}
            DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
  endif()
endfunction()

meadow_install(meadow 6 client)
meadow_install(meadow-bot 6 client)
meadow_install(meadow-load 1 client)
meadow_install(planter 6 client)
meadow_install(display_graze_board 6 client)
meadow_install(meadowd 8 server)
meadow_install(meadowctl 8 server)
meadow_install(meadow-ssh 8 ssh)
meadow_install(meadow-game 1 server)
meadow_install(meadow-arena 1 server)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/meadow
        USE_SOURCE_PERMISSIONS COMPONENT development PATTERN __pycache__ EXCLUDE
        PATTERN games EXCLUDE)

if(TARGET web_bundle AND MEADOW_WEB_PLAY)
  set(npm_package ${PROJECT_BINARY_DIR}/client/web)
  set(javascript ${CMAKE_INSTALL_DATADIR}/meadow/javascript)
  install(DIRECTORY ${npm_package}/lib DESTINATION ${javascript} COMPONENT development)
  install(FILES ${npm_package}/package.json DESTINATION ${javascript} COMPONENT development)
endif()

if(NOT MEADOW_CLIENT_ONLY)
  install(FILES meadowd.ini DESTINATION ${CMAKE_INSTALL_DATADIR}/meadow COMPONENT server)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/examples/games
          DESTINATION ${CMAKE_INSTALL_DATADIR}/meadow COMPONENT server)
  # systemd looks in lib, whatever the platform calls its directory of libraries.
  install(FILES systemd/meadowd.service systemd/meadowd.socket systemd/meadowd-http.socket
          DESTINATION lib/systemd/system COMPONENT server)
  install(FILES systemd/sysusers.conf RENAME meadow.conf DESTINATION lib/sysusers.d
          COMPONENT server)
  install(FILES systemd/meadow-ssh.service systemd/meadow-ssh.socket DESTINATION lib/systemd/system
          COMPONENT ssh)
  install(FILES systemd/sysusers-ssh.conf RENAME meadow-ssh.conf DESTINATION lib/sysusers.d
          COMPONENT ssh)
endif()

include(debian/packages.cmake)
