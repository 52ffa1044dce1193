# loopcorr_stage(NAME LIBRARY...) builds the current folder as the static library lc_NAME.
function(loopcorr_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
  add_library(lc_${name} STATIC ${sources})
  target_include_directories(lc_${name} PUBLIC ${PROJECT_SOURCE_DIR}/correlator)
  target_link_libraries(lc_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY LOOPCORR_STAGES lc_${name})
endfunction()

# loopcorr_embed(STAGE HEADER TABLE FILE...) builds text files into a stage; see embed.cmake.
function(loopcorr_embed stage header table)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(OUTPUT embedded.c DEPENDS ${script} ${ARGN} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DHEADER=${header} -DTABLE=${table}
      -DOUTPUT=embedded.c -P ${script})
  target_sources(lc_${stage} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
endfunction()
