find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS api/*.c core/*.c ops/*.c plan/*.c)
add_library(pixfuse_objects OBJECT ${sources})
target_include_directories(pixfuse_objects PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_compile_definitions(pixfuse_objects PUBLIC _GNU_SOURCE)
set(objects $<TARGET_OBJECTS:pixfuse_objects>)
include(cpu/sources.cmake)
include(gpu/sources.cmake)

add_library(pixfuse SHARED ${objects})
add_library(pixfuse_static STATIC ${objects})
set_target_properties(pixfuse PROPERTIES VERSION ${PROJECT_VERSION}
                                         SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(pixfuse_static PROPERTIES OUTPUT_NAME pixfuse)
foreach(library pixfuse pixfuse_static)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE Threads::Threads m ${CMAKE_DL_LIBS})
endforeach()
