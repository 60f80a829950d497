file(GLOB cpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c
     ${CMAKE_CURRENT_LIST_DIR}/portable/*.c)
target_sources(pixfuse_objects PRIVATE ${cpu_sources})

set(isas c)
if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND isas avx2 avx512)
  set(avx2_flags -mavx2 -mfma -mf16c)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512vl -mavx512dq -mavx512vbmi
                   -mavx512vnni)
  # GCC's generic tuning splits unaligned 32-byte accesses, for processors that lack AVX2 anyway.
  set(tuning -mtune=skylake)
elseif(CMAKE_SIZEOF_VOID_P EQUAL 8 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  list(APPEND isas neon)
endif()
# Inlined, unrolled and instrumented, the vector files would take minutes to compile.
if(PIXFUSE_SANITIZE)
  set(tuning -O1 -g1 -DPXF_SMALL_CODE)
endif()

if(PIXFUSE_BEST_ISA)
  list(FIND isas ${PIXFUSE_BEST_ISA} last)
  if(last EQUAL -1)
    list(JOIN isas ", " choices)
    message(FATAL_ERROR "PIXFUSE_BEST_ISA is ${PIXFUSE_BEST_ISA}; leave it empty, or use one of ${choices}")
  endif()
  math(EXPR count "${last} + 1")
  list(SUBLIST isas 0 ${count} isas)
endif()
list(REMOVE_ITEM isas c)

# Only these files may hold the newer instructions; slots.c checks the processor before their use.
file(GLOB vector_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/vector/*.c)
foreach(isa ${isas})
  add_library(pixfuse_${isa} OBJECT ${vector_sources})
  target_link_libraries(pixfuse_${isa} PRIVATE pixfuse_objects)
  target_compile_options(pixfuse_${isa} PRIVATE ${${isa}_flags} ${tuning})
  set_target_properties(pixfuse_${isa} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
  list(APPEND objects $<TARGET_OBJECTS:pixfuse_${isa}>)
  string(TOUPPER PXF_HAVE_${isa} macro)
  set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/slots.c APPEND PROPERTY COMPILE_DEFINITIONS ${macro})
endforeach()
