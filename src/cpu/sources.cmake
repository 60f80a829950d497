file(GLOB cpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c
     ${CMAKE_CURRENT_LIST_DIR}/portable/*.c)
target_sources(pixfuse_objects PRIVATE ${cpu_sources})

# Only these files may hold the newer instructions; slots.c checks the processor before their use.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8
   AND NOT PIXFUSE_BEST_ISA STREQUAL c)
  file(GLOB vector_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/vector/*.c)
  set(avx2_flags -mavx2 -mfma -mf16c)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512vl -mavx512dq -mavx512vbmi
                   -mavx512vnni)
  # GCC's generic tuning splits unaligned 32-byte accesses, for processors that lack AVX2 anyway.
  set(tuning -mtune=skylake)
  # Inlined, unrolled and instrumented, these files would take minutes to compile.
  if(PIXFUSE_SANITIZE)
    set(tuning -O1 -g1 -DPXF_SMALL_CODE)
  endif()
  set(isas avx2 avx512)
  if(PIXFUSE_BEST_ISA STREQUAL avx2)
    set(isas avx2)
  endif()
  foreach(isa ${isas})
    add_library(pixfuse_${isa} OBJECT ${vector_sources})
    target_link_libraries(pixfuse_${isa} PRIVATE pixfuse_objects)
    target_compile_options(pixfuse_${isa} PRIVATE ${${isa}_flags} ${tuning})
    set_target_properties(pixfuse_${isa} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
    list(APPEND objects $<TARGET_OBJECTS:pixfuse_${isa}>)
    string(TOUPPER PXF_HAVE_${isa} macro)
    set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/slots.c APPEND PROPERTY COMPILE_DEFINITIONS ${macro})
  endforeach()
endif()
