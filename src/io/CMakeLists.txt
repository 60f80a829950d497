add_library(pixfuse_io_objects OBJECT formats.c jpeg.c npy.c orientation.c output.c png.c pnm.c
                                      raster.c read.c write.c)
target_include_directories(pixfuse_io_objects PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(pixfuse_io_objects PRIVATE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
target_link_libraries(pixfuse_io_objects PRIVATE JPEG::JPEG PNG::PNG)

add_library(pixfuse_io SHARED $<TARGET_OBJECTS:pixfuse_io_objects>)
target_link_libraries(pixfuse_io PUBLIC pixfuse PRIVATE JPEG::JPEG PNG::PNG)
# A program's own run path does not serve its libraries, so this one names its neighbour's folder.
set_target_properties(pixfuse_io PROPERTIES VERSION ${PROJECT_VERSION}
                                            SOVERSION ${PROJECT_VERSION_MAJOR}
                                            INSTALL_RPATH $ORIGIN)

add_library(pixfuse_io_static STATIC $<TARGET_OBJECTS:pixfuse_io_objects>)
target_link_libraries(pixfuse_io_static PUBLIC pixfuse_static PRIVATE JPEG::JPEG PNG::PNG)
set_target_properties(pixfuse_io_static PROPERTIES OUTPUT_NAME pixfuse_io)
