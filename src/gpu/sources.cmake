file(GLOB gpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c
     ${CMAKE_CURRENT_LIST_DIR}/launch/*.c)
file(GLOB kernel_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/kernels/*
     ${CMAKE_CURRENT_LIST_DIR}/forms/*.h ${PROJECT_SOURCE_DIR}/src/plan/shared/*.h)
list(APPEND kernel_files ${CMAKE_CURRENT_LIST_DIR}/kernel_form.h
     ${PROJECT_SOURCE_DIR}/include/pixfuse/enums.h)

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/kernel_sources.c)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${kernel_files}" -DOUTPUT=${embedded}
          "-DROOTS=${PROJECT_SOURCE_DIR}/src;${PROJECT_SOURCE_DIR}/include"
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${kernel_files} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  COMMENT "Embedding the GPU kernels"
  VERBATIM)
target_sources(pixfuse_objects PRIVATE ${gpu_sources} ${embedded})
