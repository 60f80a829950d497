find_package(Python REQUIRED COMPONENTS Interpreter Development.SABIModule)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
python_add_library(_core MODULE USE_SABI 3.10 WITH_SOABI ${sources})
target_link_libraries(_core PRIVATE pixfuse_io_static ${CMAKE_DL_LIBS})
# Another libpixfuse in the process must not take the place of the one linked here.
target_link_options(_core PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
install(TARGETS _core LIBRARY DESTINATION pixfuse COMPONENT python)
install(TARGETS pixfuse_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
