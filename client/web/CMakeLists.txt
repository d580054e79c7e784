# Bundles the pages into ./bundle, for the server to embed. This folder of the build is also the
# library's npm package: the sources are copied here, beside their modules and generated code.
find_program(ESBUILD esbuild REQUIRED)

set(here ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lib/* pages/*)
list(APPEND sources tsconfig.json)
set(entry pages/read_only.js)

if(MEADOW_WEB_PLAY)
  find_program(NPM npm)
  if(NOT NPM)
    message(FATAL_ERROR "Playing in a browser needs npm to build, and there is none. Install it, "
                        "or pass -DMEADOW_WEB_PLAY=OFF for pages that only watch.")
  endif()
  find_program(PROTOC protoc REQUIRED)
  set(entry pages/with_play.js)

  # These copies are new only when their text is, so a checkout alone installs nothing again.
  configure_file(package.json . COPYONLY)
  configure_file(package-lock.json . COPYONLY)
  set(installed ${here}/node_modules/.package-lock.json)
  add_custom_command(
    OUTPUT ${installed}
    COMMAND ${NPM} ci --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel=error
            $<IF:$<BOOL:${MEADOW_TESTS}>,--include=dev,--omit=dev>
    DEPENDS ${here}/package.json ${here}/package-lock.json
    COMMENT "Fetching the pages' modules with npm (-DMEADOW_WEB_PLAY=OFF does without)"
    VERBATIM)

  set(protos ${PROJECT_SOURCE_DIR}/proto/meadow.proto ${PROJECT_SOURCE_DIR}/proto/view.proto)
  set(generated ${here}/lib/generated/meadow_pb.js ${here}/lib/generated/view_pb.js)
  add_custom_command(
    OUTPUT ${generated}
    COMMAND ${CMAKE_COMMAND} -E make_directory lib/generated
    COMMAND ${PROTOC} -I${PROJECT_SOURCE_DIR}/proto --plugin=node_modules/.bin/protoc-gen-es
            --es_out=target=js+dts:lib/generated ${protos}
    DEPENDS ${installed} ${protos}
    VERBATIM)
endif()

add_custom_command(
  OUTPUT ${here}/bundle/meadow.js ${here}/bundle/meadow.css
  COMMAND ${CMAKE_COMMAND} -E rm -rf pages
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/pages pages
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/lib lib
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/tsconfig.json .
  COMMAND ${ESBUILD} meadow=${entry} meadow=pages/meadow.css --bundle --minify --charset=utf8
          --target=es2022 --outdir=bundle --log-level=warning
  DEPENDS ${sources} ${generated}
  COMMENT "Bundling the pages"
  VERBATIM)
add_custom_target(web_bundle DEPENDS ${here}/bundle/meadow.js)
