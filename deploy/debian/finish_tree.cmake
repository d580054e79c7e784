# Run by CPack on the staged files. Adds what Debian asks for and a plain install should not have.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
if(NOT CPACK_MEADOW_HAS_MANUALS)
  message(FATAL_ERROR "The packages need their manual pages. Install scdoc, and build again.")
endif()

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
foreach(component ${CPACK_COMPONENTS_ALL})
  string(TOUPPER ${component} upper)
  set(tree ${CPACK_TEMPORARY_DIRECTORY}/${component})
  set(docs ${tree}/usr/share/doc/${CPACK_DEBIAN_${upper}_PACKAGE_NAME})
  file(COPY ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${docs})
  file(WRITE ${docs}/changelog
       "meadow (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
       "  * Built from the source, whose git history lists the changes.\n\n"
       " -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
  file(GLOB manuals ${tree}/usr/share/man/*/*)
  run(gzip -9n ${docs}/changelog ${manuals})
  set(zsh ${tree}/usr/share/zsh)
  if(EXISTS ${zsh}) # Debian's zsh has its own place for packages' completions.
    file(RENAME ${zsh}/site-functions ${zsh}/vendor-completions)
  endif()
  if(component STREQUAL server)
    file(MAKE_DIRECTORY ${tree}/etc/meadow) # postinst puts the settings there.
  endif()
  run(chmod -R u=rwX,go=rX ${tree}) # Whatever the builder's umask.
endforeach()
