# These link nothing of ours: they share the rules through headers, and also build without CMake.
add_executable(display_graze_board display_graze_board.c)
add_executable(planter planter.c)
add_library(sboard_class STATIC SBoard.cpp)
target_link_libraries(sboard_class PRIVATE Iconv::Iconv)
target_include_directories(sboard_class PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
foreach(target display_graze_board planter sboard_class)
  target_compile_options(${target} PRIVATE ${MEADOW_WARNINGS})
endforeach()
