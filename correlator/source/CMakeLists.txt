loopcorr_stage(source lc_base llvm::clang llvm::LLVM
  PkgConfig::jansson PkgConfig::zlib PkgConfig::libmd)
