# Each layer links only the one below, so an include of a higher one fails to build.
foreach(layer contract context commit session account room lobby tournament requests)
  add_subdirectory(${layer})
endforeach()

meadow_folder(core core_contract)
target_link_libraries(core PRIVATE core_requests)
