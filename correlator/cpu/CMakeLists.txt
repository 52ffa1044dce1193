loopcorr_stage(cpu lc_base llvm::LLVM PkgConfig::yaml-0.1)

# The layout of LLVM's scheduling tables depends on NDEBUG, so the adapter must agree with it.
execute_process(COMMAND ${LOOPCORR_LLVM_CONFIG} --assertion-mode OUTPUT_VARIABLE has_assertions
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set_source_files_properties(mc/mc.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-rtti;-Wno-shadow;$<IF:$<BOOL:${has_assertions}>,-UNDEBUG,-DNDEBUG>")

set(model_folder ${PROJECT_SOURCE_DIR}/uarch-models)
file(GLOB models CONFIGURE_DEPENDS ${model_folder}/*.yaml)
add_custom_command(OUTPUT builtin.c DEPENDS embed.cmake ${models} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${model_folder} -DOUTPUT=builtin.c
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
target_sources(lc_cpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/builtin.c)
