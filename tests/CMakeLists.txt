# Each c/test_*.c is a program. It links statically, so it may reach the library's insides.
file(GLOB support CONFIGURE_DEPENDS c/support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC c ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PUBLIC _GNU_SOURCE)
find_package(Threads REQUIRED)
target_link_libraries(test_support PUBLIC pixfuse_static Threads::Threads m ${CMAKE_DL_LIBS})

file(GLOB programs CONFIGURE_DEPENDS c/test_*.c)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  add_executable(${name} ${program})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

foreach(function malloc calloc realloc aligned_alloc posix_memalign strdup free pthread_create
        pxf_arena_take)
  target_link_options(test_out_of_memory PRIVATE -Wl,--wrap=${function})
endforeach()

if(PIXFUSE_SANITIZE)
  target_compile_definitions(test_io_memory PRIVATE PXF_SANITIZED)
endif()

# One watches how much of the GPU's memory is free, and the other takes all of it.
set_tests_properties(test_endurance test_gpu_failures PROPERTIES RUN_SERIAL ON)

add_subdirectory(fuzz)
if(NOT CMAKE_CROSSCOMPILING) # the shim compiles kernels as it runs
  add_subdirectory(shim)
endif()
