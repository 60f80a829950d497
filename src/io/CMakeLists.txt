add_library(pixfuse_io_objects OBJECT bmp_read.c bmp_write.c formats.c npy_read.c npy_write.c
            orientation.c output.c pnm.c present.c raster.c read.c write.c)
target_include_directories(pixfuse_io_objects PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(pixfuse_io_objects PRIVATE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
set_source_files_properties(output.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE) # for O_TMPFILE

include(${PROJECT_SOURCE_DIR}/cmake/find-codecs.cmake)
set(JPEG_sources jpeg.c)
set(JPEG_packages libjpeg)
set(PNG_sources png.c)
set(PNG_packages libpng)
set(TIFF_sources tiff_read.c tiff_stream.c tiff_write.c)
set(TIFF_packages libtiff-4)
set(WEBP_sources webp.c)
set(WEBP_packages "libwebpmux libwebpdemux libwebp")

# The original libjpeg cannot decode a region or read a profile.
if(TARGET JPEG::JPEG)
  include(CheckSymbolExists)
  set(CMAKE_REQUIRED_LIBRARIES JPEG::JPEG)
  check_symbol_exists(jpeg_read_icc_profile "stdio.h;jpeglib.h" PIXFUSE_JPEG_IS_TURBO)
  if(NOT PIXFUSE_JPEG_IS_TURBO AND JPEG IN_LIST PIXFUSE_CODECS)
    message(WARNING "JPEG files will be refused, since this libjpeg is not libjpeg-turbo 2 or later")
    list(REMOVE_ITEM PIXFUSE_CODECS JPEG)
  endif()
endif()

foreach(codec JPEG PNG TIFF WEBP)
  if(TARGET ${codec}::${codec} AND codec IN_LIST PIXFUSE_CODECS)
    target_sources(pixfuse_io_objects PRIVATE ${${codec}_sources})
    target_compile_definitions(pixfuse_io_objects PRIVATE PXF_HAS_${codec}=1)
    list(APPEND codec_libraries ${codec}::${codec})
    string(APPEND codec_packages " ${${codec}_packages}")
  else()
    target_compile_definitions(pixfuse_io_objects PRIVATE PXF_HAS_${codec}=0)
    if(codec IN_LIST PIXFUSE_CODECS)
      message(WARNING "${codec} files will be refused, since this was not found: ${${codec}_packages}")
    endif()
  endif()
endforeach()
set(codec_packages "${codec_packages}" PARENT_SCOPE)
target_link_libraries(pixfuse_io_objects PRIVATE ${codec_libraries})

add_library(pixfuse_io SHARED $<TARGET_OBJECTS:pixfuse_io_objects>)
target_link_libraries(pixfuse_io PUBLIC pixfuse PRIVATE ${codec_libraries})
# A program's own run path does not serve its libraries, so this one names its neighbour's folder.
set_target_properties(pixfuse_io PROPERTIES VERSION ${PROJECT_VERSION}
                                            SOVERSION ${PROJECT_VERSION_MAJOR}
                                            INSTALL_RPATH $ORIGIN)

add_library(pixfuse_io_static STATIC $<TARGET_OBJECTS:pixfuse_io_objects>)
target_link_libraries(pixfuse_io_static PUBLIC pixfuse_static PRIVATE ${codec_libraries})
set_target_properties(pixfuse_io_static PROPERTIES OUTPUT_NAME pixfuse_io)
