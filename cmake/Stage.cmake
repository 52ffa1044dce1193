# loopcorr_stage(NAME LIBRARY...) builds the current folder as the static library lc_NAME.
function(loopcorr_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
  add_library(lc_${name} STATIC ${sources})
  target_include_directories(lc_${name} PUBLIC ${PROJECT_SOURCE_DIR}/correlator)
  target_link_libraries(lc_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY LOOPCORR_STAGES lc_${name})
endfunction()
