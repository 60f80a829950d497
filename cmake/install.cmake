# Every installed path is relative to the prefix, so the whole tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pixfuse)
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# The shared and the static library, their CMake targets, and their file for pkg-config.
function(install_library name)
  install(TARGETS ${name} ${name}_static EXPORT ${name}-targets
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${name}-targets NAMESPACE pixfuse:: DESTINATION ${package_dir})
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install_library(pixfuse)
install(DIRECTORY include/pixfuse TYPE INCLUDE PATTERN io.h EXCLUDE)
install(FILES LICENSE TYPE DOC)

if(TARGET pixfuse_io)
  install_library(pixfuse_io)
  install(FILES include/pixfuse/io.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/pixfuse)
  install(FILES cmake/find-codecs.cmake DESTINATION ${package_dir})
  install(TARGETS pixfuse_cli)
endif()

write_basic_package_version_file(pixfuse-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/pixfuse-config.cmake ${PROJECT_BINARY_DIR}/pixfuse-config-version.cmake
        DESTINATION ${package_dir})
