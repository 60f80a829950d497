# Defines whichever of JPEG::JPEG, PNG::PNG, TIFF::TIFF and WEBP::WEBP this machine has.
find_package(JPEG QUIET)
find_package(PNG QUIET)
find_package(TIFF 4.5 QUIET) # the first that reports errors for each file apart

find_path(WEBP_INCLUDE_DIR webp/mux.h)
find_library(WEBP_LIBRARY webp)
find_library(WEBP_MUX_LIBRARY webpmux)
find_library(WEBP_DEMUX_LIBRARY webpdemux)
if(WEBP_INCLUDE_DIR AND WEBP_LIBRARY AND WEBP_MUX_LIBRARY AND WEBP_DEMUX_LIBRARY
   AND NOT TARGET WEBP::WEBP)
  add_library(WEBP::WEBP INTERFACE IMPORTED)
  target_include_directories(WEBP::WEBP INTERFACE ${WEBP_INCLUDE_DIR})
  target_link_libraries(WEBP::WEBP INTERFACE ${WEBP_MUX_LIBRARY} ${WEBP_DEMUX_LIBRARY}
                                             ${WEBP_LIBRARY})
endif()
