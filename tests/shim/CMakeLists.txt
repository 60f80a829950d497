# The GPU's tests again, with no GPU: on the shim, and compiled by the real compilers. See shim.h.
find_program(SHIM_CXX NAMES c++ g++ clang++)
if(NOT SHIM_CXX OR PIXFUSE_SANITIZE STREQUAL thread)
  return()
endif()

set(command ${SHIM_CXX} -std=c++17 -shared -fPIC -O0 -w -ffp-contract=off -fno-strict-aliasing
    -fno-exceptions -Dalways_inline=unused -include ${CMAKE_CURRENT_SOURCE_DIR}/builtins.cuh
    -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include)
set(version 98)
if(PIXFUSE_SANITIZE)
  # Of the undefined behaviours, these fault on a GPU; sums of rubbish that nobody keeps may wrap.
  list(APPEND command -g1 -fsanitize=address,alignment,bounds -fno-sanitize-recover=all
       --param=asan-stack=0)
  set(version 99)
endif()
list(JOIN command "\",\"" command)

add_library(shim_driver SHARED cuda.c machine.c fibres.c)
add_library(shim_hip SHARED hip.c machine.c fibres.c)
add_library(shim_compiler SHARED compiler.c)
set_target_properties(shim_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
set_target_properties(shim_hip PROPERTIES OUTPUT_NAME amdhip64_shim)
target_compile_definitions(shim_hip PRIVATE SHIM_HIP)
# Every hipRTC gives the same version, so its file's name tells them apart.
set_target_properties(shim_compiler PROPERTIES VERSION ${version})
target_compile_definitions(shim_compiler PRIVATE "SHIM_COMMAND=\"${command}\"" SHIM_VERSION=${version})
foreach(library shim_driver shim_hip shim_compiler)
  target_include_directories(${library} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${library} PRIVATE _GNU_SOURCE)
  target_compile_options(${library} PRIVATE -Wno-unused-parameter)
  target_link_libraries(${library} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

# add_shim_test(name COMMAND program words... WITH variable=value... [ONLY_FOR_CHECK_HIP])
function(add_shim_test name)
  cmake_parse_arguments(test ONLY_FOR_CHECK_HIP "" "COMMAND;WITH" ${ARGN})
  set(environment LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}:$ENV{LD_LIBRARY_PATH}
      PIXFUSE_HIP=$<TARGET_FILE:shim_hip> PIXFUSE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache
      ${test_WITH})
  if(test_ONLY_FOR_CHECK_HIP)
    add_test(NAME ${name} COMMAND ${test_COMMAND} CONFIGURATIONS hip)
  else()
    add_test(NAME ${name} COMMAND ${test_COMMAND})
  endif()
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 LABELS shim)
endfunction()

set(on_shim PIXFUSE_NVRTC=$<TARGET_FILE:shim_compiler> PIXFUSE_HIPRTC=$<TARGET_FILE:shim_compiler>
    PIXFUSE_TEST_GPU=shim)
add_shim_test(test_gpu_runtime_on_shim COMMAND test_gpu_runtime WITH ${on_shim})
add_shim_test(test_gpu_cache_on_shim COMMAND test_gpu_cache WITH ${on_shim})
add_shim_test(test_gpu_failures_on_shim COMMAND test_gpu_failures WITH ${on_shim})
if(PIXFUSE_SANITIZE)
  add_shim_test(test_gpu_kernels_on_shim COMMAND test_gpu_kernels WITH ${on_shim})
else()
  add_shim_test(test_gpu_kernels_compile COMMAND test_gpu_kernels WITH PIXFUSE_TEST_GPU=compile)
endif()

set(on_hip_shim ${on_shim} PIXFUSE_TEST_DEVICE=hip)
add_shim_test(test_hip_failures COMMAND test_gpu_failures WITH ${on_hip_shim})
add_shim_test(test_hip_some_kernels COMMAND test_gpu_kernels WITH ${on_hip_shim} PIXFUSE_TEST_PART=0/70)

# The rest take minutes, and need HIP's headers and its compiler, which Debian has in its runtime.
set(PIXFUSE_HIPRTC libamdhip64.so CACHE STRING "The hipRTC that make check-hip compiles with")
add_shim_test(test_hip_runtime COMMAND test_gpu_runtime WITH ${on_hip_shim} ONLY_FOR_CHECK_HIP)
add_shim_test(test_hip_kernels COMMAND test_gpu_kernels WITH ${on_hip_shim} ONLY_FOR_CHECK_HIP)
foreach(gfx gfx90a gfx1030)
  add_shim_test(test_hip_compiles_for_${gfx} COMMAND test_gpu_kernels ONLY_FOR_CHECK_HIP
                WITH PIXFUSE_TEST_DEVICE=hip PIXFUSE_HIPRTC=${PIXFUSE_HIPRTC} SHIM_GFX=${gfx}
                     PIXFUSE_TEST_GPU=compile PIXFUSE_REQUIRE_GPU=1)
endforeach()

set(check_declarations ${SHIM_CXX} -std=c++17 -fsyntax-only -w -I${PROJECT_SOURCE_DIR}/src
    -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/declarations.cpp)
add_shim_test(test_hip_declarations COMMAND ${check_declarations} -D__HIP_PLATFORM_AMD__ ONLY_FOR_CHECK_HIP)
find_path(CUDA_HEADERS nvrtc.h HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
if(CUDA_HEADERS)
  add_shim_test(test_cuda_declarations COMMAND ${check_declarations} -I${CUDA_HEADERS})
endif()
