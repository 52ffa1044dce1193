loopcorr_stage(source lc_base llvm::clang llvm::LLVM
  PkgConfig::jansson PkgConfig::zlib PkgConfig::libmd)
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=include
  OUTPUT_VARIABLE compiler_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
set_property(SOURCE scan.c PROPERTY COMPILE_DEFINITIONS
  CLANG_RESOURCE_DIR="${LOOPCORR_LLVM_LIBDIR}/clang/${LOOPCORR_LLVM_MAJOR}"
  OPENMP_HEADER="${compiler_headers}/omp.h")
