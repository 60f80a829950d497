file(GLOB cpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(pixfuse_objects PRIVATE ${cpu_sources})

# Only these files may hold the newer instructions; slots.c checks the processor before their use.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(x86 ${CMAKE_CURRENT_LIST_DIR}/x86)
  set(avx2_flags -mavx2 -mfma -mf16c)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512vl -mavx512dq -mavx512vbmi
                   -mavx512vnni)
  # GCC's generic tuning splits unaligned 32-byte accesses, for processors that lack AVX2 anyway.
  set(tuning -mtune=skylake)
  # Inlined, unrolled and instrumented, these files would take minutes to compile.
  if(PIXFUSE_SANITIZE)
    set(tuning -O1 -g1 -DPXF_SMALL_CODE)
  endif()
  set_source_files_properties(${x86}/avx2.c PROPERTIES COMPILE_OPTIONS "${avx2_flags};${tuning}")
  set_source_files_properties(${x86}/avx512.c PROPERTIES COMPILE_OPTIONS
                                                         "${avx512_flags};${tuning}")
  target_sources(pixfuse_objects PRIVATE ${x86}/avx2.c ${x86}/avx512.c)
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/slots.c PROPERTIES COMPILE_DEFINITIONS
                                                                           PXF_HAVE_X86)
endif()
