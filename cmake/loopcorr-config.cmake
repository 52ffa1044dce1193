# find_package(loopcorr) gives the imported program loopcorr::loopcorr, and
#
#   loopcorr_enable(TARGET...)
#
# which makes each target's compiler record its decisions: clang through the plugin, any other
# through remark files.

if(NOT TARGET loopcorr::loopcorr)
  get_filename_component(_loopcorr_program "${CMAKE_CURRENT_LIST_DIR}/../../../bin/loopcorr" ABSOLUTE)
  add_executable(loopcorr::loopcorr IMPORTED GLOBAL)
  set_target_properties(loopcorr::loopcorr PROPERTIES IMPORTED_LOCATION "${_loopcorr_program}")
  unset(_loopcorr_program)
endif()

function(_loopcorr_flags language out)
  get_target_property(program loopcorr::loopcorr IMPORTED_LOCATION)
  execute_process(
    COMMAND "${program}" cflags --json
      --cc "'${CMAKE_${language}_COMPILER}' ${CMAKE_${language}_COMPILER_ARG1}"
    OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  string(JSON flag GET "${answer}" flags 1)
  set(${out} "${flag}" PARENT_SCOPE)
endfunction()

function(loopcorr_enable)
  # Without the plugin, this is where loopcorr finds the flags and the remark files.
  set_property(TARGET ${ARGN} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  foreach(language C CXX Fortran)
    if(NOT CMAKE_${language}_COMPILER_LOADED)
      continue()
    endif()
    set(flag "")
    if(CMAKE_${language}_COMPILER_ID MATCHES "Clang|GNU|IntelLLVM")
      _loopcorr_flags(${language} flag)
    endif()
    foreach(target IN LISTS ARGN)
      target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:-g;${flag}>")
      # Under LTO the vectorizer runs in the linker.
      set(uses_lto "$<BOOL:$<TARGET_PROPERTY:INTERPROCEDURAL_OPTIMIZATION>>")
      target_link_options(${target} PRIVATE
        "$<$<AND:${uses_lto},$<LINK_LANGUAGE:${language}>>:-fsave-optimization-record>")
    endforeach()
  endforeach()
endfunction()
