cmake_minimum_required(VERSION 3.18)

file(STRINGS include/pixfuse/base.h version_lines REGEX "#define PXF_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts . version)
project(pixfuse VERSION ${version} LANGUAGES C
        DESCRIPTION "Batched, fused image operations for GPU and CPU")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

option(PIXFUSE_BUILD_IO "Build the codecs and the command" ON)
set(PIXFUSE_CODECS JPEG PNG TIFF WEBP CACHE STRING "The codecs to build if their libraries are found")
option(PIXFUSE_BUILD_COMPAT "Build the drop-in libraries for NPP and RPP programs" ON)
option(PIXFUSE_BUILD_EXAMPLES "Build the examples" ON)
option(PIXFUSE_BUILD_TESTS "Build the tests" OFF)
option(PIXFUSE_WERROR "Treat warnings as errors" OFF)
set(PIXFUSE_BEST_ISA "" CACHE STRING "The last to build of c, avx2 and avx512, or of c and neon; empty for all")
set(PIXFUSE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Results must not depend on whether the compiler fuses a multiplication with an addition.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno)
if(PIXFUSE_WERROR)
  add_compile_options(-Werror)
endif()
if(PIXFUSE_SANITIZE)
  add_compile_options(-fsanitize=${PIXFUSE_SANITIZE} -fno-sanitize-recover=all -g
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PIXFUSE_SANITIZE})
endif()

find_package(Threads REQUIRED)
add_subdirectory(src)

if(PIXFUSE_BUILD_IO)
  add_subdirectory(src/io)
  add_subdirectory(cli)
endif()

if(SKBUILD)
  add_subdirectory(python)
  return()
endif()

if(PIXFUSE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

if(PIXFUSE_BUILD_TESTS)
  if(NOT TARGET pixfuse_io)
    message(FATAL_ERROR "The tests need PIXFUSE_BUILD_IO")
  endif()
  enable_testing()
  add_subdirectory(tests)
  target_link_libraries(test_support PUBLIC pixfuse_io_static)
endif()

include(cmake/install.cmake)

# Each of these brings its own tests and install rules.
if(PIXFUSE_BUILD_COMPAT)
  add_subdirectory(compat/npp)
  add_subdirectory(compat/rpp)
endif()
add_subdirectory(integrations/tensorrt)
