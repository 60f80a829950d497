# A user's project, built against an installed pixfuse by test_install.py.
cmake_minimum_required(VERSION 3.18)
project(consumer C CXX)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
find_package(pixfuse 1.0 REQUIRED COMPONENTS io)

configure_file(main.c main.cpp COPYONLY)
foreach(kind "" _static)
  add_executable(c${kind} main.c)
  add_executable(cpp${kind} ${PROJECT_BINARY_DIR}/main.cpp)
  target_link_libraries(c${kind} PRIVATE pixfuse::pixfuse_io${kind})
  target_link_libraries(cpp${kind} PRIVATE pixfuse::pixfuse_io${kind} pixfuse::pixfuse${kind})
endforeach()
