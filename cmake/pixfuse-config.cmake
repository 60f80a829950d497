# find_package(pixfuse) gives pixfuse::pixfuse and pixfuse::pixfuse_static. Where the codecs are
# installed, which COMPONENTS io insists on, it gives pixfuse::pixfuse_io and pixfuse_io_static too.
# The components npp and rpp likewise give pixfuse::pixfuse_npp and pixfuse::pixfuse_rpp.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/pixfuse-targets.cmake)

if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/pixfuse_io-targets.cmake)
  # Only the static library needs these, so a machine without their headers is no error.
  include(${CMAKE_CURRENT_LIST_DIR}/find-codecs.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/pixfuse_io-targets.cmake)
  set(pixfuse_io_FOUND TRUE)
endif()

foreach(pixfuse_layer npp rpp)
  include(${CMAKE_CURRENT_LIST_DIR}/pixfuse_${pixfuse_layer}-targets.cmake OPTIONAL
          RESULT_VARIABLE pixfuse_${pixfuse_layer}_FOUND)
endforeach()

foreach(pixfuse_component IN LISTS pixfuse_FIND_COMPONENTS)
  if(pixfuse_FIND_REQUIRED_${pixfuse_component} AND NOT pixfuse_${pixfuse_component}_FOUND)
    set(pixfuse_FOUND FALSE)
    set(pixfuse_NOT_FOUND_MESSAGE "This pixfuse has no component '${pixfuse_component}'")
  endif()
endforeach()
