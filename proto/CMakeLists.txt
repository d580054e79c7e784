find_program(PROTOC protoc REQUIRED)
find_program(PROTOC_GEN_C protoc-gen-c REQUIRED)

# Generates the C code for <name>.proto as the library <name>_proto.
function(meadow_proto name)
  set(out ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(MAKE_DIRECTORY ${out})
  add_custom_command(
    OUTPUT ${out}/${name}.pb-c.c ${out}/${name}.pb-c.h
    COMMAND ${PROTOC} --plugin=${PROTOC_GEN_C} --c_out=${out} -I${CMAKE_CURRENT_SOURCE_DIR}
            ${name}.proto
    DEPENDS ${name}.proto meadow.proto)
  add_library(${name}_proto STATIC ${out}/${name}.pb-c.c)
  target_include_directories(${name}_proto SYSTEM PUBLIC ${out})
  target_link_libraries(${name}_proto PUBLIC PkgConfig::protobuf_c ${ARGN})
endfunction()

meadow_proto(meadow)
meadow_proto(view)
meadow_proto(stored meadow_proto)
meadow_proto(cluster)
meadow_proto(admin)
