add_executable(pixfuse_cli chain.c clashes.c explain.c inputs.c main.c ops.c outputs.c process.c
                           request.c run.c schedule.c support.c)
target_include_directories(pixfuse_cli PRIVATE ${PROJECT_SOURCE_DIR}/src) # for core/spelling.h
target_compile_definitions(pixfuse_cli PRIVATE _GNU_SOURCE)
# Linked statically to pixfuse, so that it runs wherever it is copied to.
target_link_libraries(pixfuse_cli PRIVATE pixfuse_io_static Threads::Threads m)
set_target_properties(pixfuse_cli PROPERTIES OUTPUT_NAME pixfuse
                                             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
