loopcorr_stage(cpu lc_base llvm::LLVM PkgConfig::yaml-0.1 PkgConfig::zlib)

# The layout of LLVM's scheduling tables depends on NDEBUG, so the adapter must agree with it.
execute_process(COMMAND ${LOOPCORR_LLVM_CONFIG} --assertion-mode OUTPUT_VARIABLE has_assertions
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set_source_files_properties(mc/mc.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-rtti;-Wno-shadow;$<IF:$<BOOL:${has_assertions}>,-UNDEBUG,-DNDEBUG>")

file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/uarch-models/*.yaml)
loopcorr_embed(cpu cpu/model_file.h "struct lc_builtin_model lc_builtin_models" ${models})
