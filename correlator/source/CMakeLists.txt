loopcorr_stage(source lc_base llvm::clang llvm::LLVM
  PkgConfig::jansson PkgConfig::zlib PkgConfig::libmd)
string(REGEX MATCH "^[0-9]+" major ${LOOPCORR_LLVM_VERSION})
set_source_files_properties(scan.c PROPERTIES
  COMPILE_DEFINITIONS CLANG_RESOURCE_DIR="${LOOPCORR_LLVM_LIBDIR}/clang/${major}")
