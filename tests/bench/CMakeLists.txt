# The benchmark's own programs. They build with the tests, so that they keep up with the product.

function(bench_program name sources)
  add_executable(${name} ${sources})
  target_compile_options(${name} PRIVATE ${MEADOW_WARNINGS})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

bench_program(bench-relay peers/floor.c PkgConfig::uv)
bench_program(bench-relay-load relay_load.c load)
bench_program(bench-websocket-load "websocket_link.c;${PROJECT_SOURCE_DIR}/client/load/main.c" load)
target_link_options(bench-websocket-load PRIVATE LINKER:--wrap=connect,--wrap=send,--wrap=recv)
bench_program(bench-handshake handshake.c wire)
bench_program(bench-pipes pipes.c)
target_compile_definitions(bench-pipes PRIVATE _GNU_SOURCE)
bench_program(bench-seed seed.c store)
file(GLOB neighbour_sources CONFIGURE_DEPENDS neighbour/*.c)
bench_program(bench-neighbour "${neighbour_sources}" wire text)
bench_program(bench-entrants "entrants.c;neighbour/channels.c;neighbour/dial.c" wire text)
add_custom_target(
  bench DEPENDS bench-relay bench-relay-load bench-websocket-load bench-handshake bench-pipes
                bench-seed bench-neighbour bench-entrants meadowd meadowctl meadow meadow-load
                meadow-bot meadow-arena)
