cmake_minimum_required(VERSION 3.21)
project(meadow VERSION 0.2.0 LANGUAGES C CXX)

option(MEADOW_CLIENT_ONLY "Build only the client programs and libmeadow" OFF)
option(MEADOW_CLUSTER "Let servers form a cluster, which needs libpq and libnats" ON)
option(MEADOW_WEB_PLAY "Build the pages to play on, which needs npm" ON)
option(MEADOW_TESTS "Build the tests, and treat warnings as errors" OFF)
set(MEADOW_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
if(MEADOW_CLIENT_ONLY AND MEADOW_TESTS)
  message(FATAL_ERROR "The tests need the server. Turn off MEADOW_TESTS or MEADOW_CLIENT_ONLY.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions guard durability, so no build type defines NDEBUG.
set(CMAKE_C_FLAGS_RELEASE -O2)
set(CMAKE_CXX_FLAGS_RELEASE -O2)
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(MEADOW_VERSION="${PROJECT_VERSION}")
if(MEADOW_SANITIZE)
  add_compile_options(-fsanitize=${MEADOW_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${MEADOW_SANITIZE})
endif()

set(MEADOW_WARNINGS -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${MEADOW_TESTS}>:-Werror>)

# Makes the C files of the current folder a library. Its headers are visible only to targets that
# link it, so an include against the direction of the dependencies fails to build.
function(meadow_folder target)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE ${MEADOW_WARNINGS})
  target_link_libraries(${target} PUBLIC ${ARGN})
endfunction()

# Makes the main.c of the current folder a program.
function(meadow_program target)
  add_executable(${target} main.c)
  target_compile_options(${target} PRIVATE ${MEADOW_WARNINGS})
  target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()

find_package(PkgConfig REQUIRED)
# Finds a library as the target PkgConfig::<name>.
function(meadow_require name module)
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET GLOBAL ${module})
endfunction()

meadow_require(protobuf_c libprotobuf-c)
meadow_require(sodium libsodium)
meadow_require(utf8proc libutf8proc)
meadow_require(jansson jansson)
find_package(Iconv REQUIRED) # Part of the C library, except on macOS.

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(client)
if(NOT MEADOW_CLIENT_ONLY)
  add_subdirectory(server)
endif()
add_subdirectory(deploy)
if(MEADOW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
