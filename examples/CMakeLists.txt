foreach(example batch_brightness batch_resize filter_3x3 letterbox_tensor)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE pixfuse m)
endforeach()

# The two helpers of `make demo`.
if(TARGET pixfuse_io)
  foreach(helper contact_sheet draw_scenes)
    add_executable(${helper} demo/${helper}.c)
    target_compile_definitions(${helper} PRIVATE _GNU_SOURCE)
    target_link_libraries(${helper} PRIVATE pixfuse_io m)
  endforeach()
endif()
