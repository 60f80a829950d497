set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(GLOB inputs CONFIGURE_DEPENDS functions/*.txt include/*.h)
add_custom_command(OUTPUT ${generated}/entries.c
                   COMMAND ${CMAKE_COMMAND} -DTO=${generated} -P generate.cmake
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                   DEPENDS generate.cmake ${inputs})
# Thousands of functions that only pass their arguments on: more would slow the build for nothing.
set_source_files_properties(${generated}/entries.c PROPERTIES COMPILE_OPTIONS -Og)
set_source_files_properties(${generated}/entries.c PROPERTIES INCLUDE_DIRECTORIES ${generated}/include)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(pixfuse_npp_objects OBJECT ${sources} ${generated}/entries.c)
target_include_directories(pixfuse_npp_objects PRIVATE include src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(pixfuse_npp_objects PRIVATE _GNU_SOURCE PIXFUSE_NPP_WITHOUT_CUDA)

add_library(pixfuse_npp SHARED $<TARGET_OBJECTS:pixfuse_npp_objects>)
# As one object with its hidden names made local, since programs have their own that start "npp_".
add_custom_command(OUTPUT layer.o
                   COMMAND ${CMAKE_LINKER} -r -o layer.o $<TARGET_OBJECTS:pixfuse_npp_objects>
                   COMMAND ${CMAKE_OBJCOPY} --localize-hidden layer.o
                   DEPENDS pixfuse_npp_objects $<TARGET_OBJECTS:pixfuse_npp_objects>
                   COMMAND_EXPAND_LISTS)
add_library(pixfuse_npp_static STATIC layer.o)
set_target_properties(pixfuse_npp PROPERTIES VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR}
                                             INSTALL_RPATH $ORIGIN)
set_target_properties(pixfuse_npp_static PROPERTIES OUTPUT_NAME pixfuse_npp LINKER_LANGUAGE C)

# The headers have a folder of their own, so that they hide NVIDIA's only from those who ask.
set(installed_headers ${CMAKE_INSTALL_INCLUDEDIR}/pixfuse/npp)
foreach(kind "" _static)
  target_link_libraries(pixfuse_npp${kind} PUBLIC pixfuse${kind}
                                           PRIVATE Threads::Threads m ${CMAKE_DL_LIBS})
  target_include_directories(pixfuse_npp${kind} INTERFACE $<BUILD_INTERFACE:${generated}/include>
                                                          $<INSTALL_INTERFACE:${installed_headers}>)
endforeach()

install(TARGETS pixfuse_npp pixfuse_npp_static EXPORT pixfuse_npp-targets)
install(EXPORT pixfuse_npp-targets NAMESPACE pixfuse:: DESTINATION ${package_dir})
install(DIRECTORY ${generated}/include/ DESTINATION ${installed_headers})
configure_file(pixfuse-npp.pc.in pixfuse-npp.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pixfuse-npp.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
