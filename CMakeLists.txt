cmake_minimum_required(VERSION 3.18)

file(STRINGS include/pixfuse/base.h version_lines REGEX "#define PXF_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts . version)
project(pixfuse VERSION ${version} LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

option(PIXFUSE_WERROR "Treat warnings as errors" OFF)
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

add_subdirectory(src)

option(PIXFUSE_BUILD_TESTS "Build the tests" OFF)
if(PIXFUSE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
