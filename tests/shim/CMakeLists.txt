# The GPU's tests again, with no GPU: on the shim, and compiled by the real NVRTC. See shim.h.
find_program(SHIM_CXX NAMES c++ g++ clang++)
if(NOT SHIM_CXX OR PIXFUSE_SANITIZE STREQUAL thread)
  return()
endif()

set(command ${SHIM_CXX} -std=c++17 -shared -fPIC -O0 -w -ffp-contract=off -fno-strict-aliasing
    -fno-exceptions -Dalways_inline=unused -I${CMAKE_CURRENT_SOURCE_DIR}
    -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include)
set(version 98)
if(PIXFUSE_SANITIZE)
  # Of the undefined behaviours, these fault on a GPU; sums of rubbish that nobody keeps may wrap.
  list(APPEND command -g1 -fsanitize=address,alignment,bounds -fno-sanitize-recover=all
       --param=asan-stack=0)
  set(version 99)
endif()
list(JOIN command "\",\"" command)

add_library(shim_driver SHARED driver.c fibres.c)
add_library(shim_compiler SHARED compiler.c)
set_target_properties(shim_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_compile_definitions(shim_compiler PRIVATE "SHIM_COMMAND=\"${command}\"" SHIM_VERSION=${version})
foreach(library shim_driver shim_compiler)
  target_include_directories(${library} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${library} PRIVATE _GNU_SOURCE)
  target_compile_options(${library} PRIVATE -Wno-unused-parameter)
  target_link_libraries(${library} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

function(add_shim_test name program)
  add_test(NAME ${name} COMMAND ${program})
  set(environment LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}:$ENV{LD_LIBRARY_PATH}
      PIXFUSE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 LABELS shim)
endfunction()

set(on_shim PIXFUSE_NVRTC=$<TARGET_FILE:shim_compiler> PIXFUSE_TEST_GPU=shim)
add_shim_test(test_gpu_runtime_on_shim test_gpu_runtime ${on_shim})
add_shim_test(test_gpu_cache_on_shim test_gpu_cache ${on_shim})
if(PIXFUSE_SANITIZE)
  add_shim_test(test_gpu_kernels_on_shim test_gpu_kernels ${on_shim})
else()
  add_shim_test(test_gpu_kernels_compile test_gpu_kernels PIXFUSE_TEST_GPU=compile)
endif()
