file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(loopcorr ${sources})
target_link_libraries(loopcorr PRIVATE lc_render)
set_target_properties(loopcorr PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
