file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(pixfuse_rpp_objects OBJECT ${sources})
target_include_directories(pixfuse_rpp_objects PRIVATE include ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(pixfuse_rpp_objects PRIVATE _GNU_SOURCE)

add_library(pixfuse_rpp SHARED $<TARGET_OBJECTS:pixfuse_rpp_objects>)
add_library(pixfuse_rpp_static STATIC $<TARGET_OBJECTS:pixfuse_rpp_objects>)
set_target_properties(pixfuse_rpp PROPERTIES VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR}
                                             INSTALL_RPATH $ORIGIN)
set_target_properties(pixfuse_rpp_static PROPERTIES OUTPUT_NAME pixfuse_rpp)

# The headers have a folder of their own, so that they hide AMD's only from those who ask.
set(built_headers ${CMAKE_CURRENT_SOURCE_DIR}/include)
set(installed_headers ${CMAKE_INSTALL_INCLUDEDIR}/pixfuse/rpp)
foreach(kind "" _static)
  target_link_libraries(pixfuse_rpp${kind} PUBLIC pixfuse${kind} PRIVATE Threads::Threads m)
  foreach(folder "" /rpp) # for <rpp/rpp.h>, and for <rpp.h>
    target_include_directories(pixfuse_rpp${kind} INTERFACE
                               $<BUILD_INTERFACE:${built_headers}${folder}>
                               $<INSTALL_INTERFACE:${installed_headers}${folder}>)
  endforeach()
endforeach()

# The names of HIP's runtime. Whoever uses them also links to CUDA's.
add_library(pixfuse_hip INTERFACE)
target_compile_definitions(pixfuse_hip INTERFACE __HIP_PLATFORM_NVIDIA__)
target_include_directories(pixfuse_hip INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/cuda>
                                                 $<INSTALL_INTERFACE:${installed_headers}/cuda>)

install(TARGETS pixfuse_rpp pixfuse_rpp_static pixfuse_hip EXPORT pixfuse_rpp-targets)
install(EXPORT pixfuse_rpp-targets NAMESPACE pixfuse:: DESTINATION ${package_dir})
install(DIRECTORY include/rpp cuda DESTINATION ${installed_headers})
foreach(package pixfuse-rpp.pc pixfuse-hip.pc)
  configure_file(${package}.in ${package} @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${package} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
