loopcorr_stage(source lc_base llvm::clang llvm::LLVM
  PkgConfig::jansson PkgConfig::zlib PkgConfig::libmd)
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=include
  OUTPUT_VARIABLE compiler_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
set_property(SOURCE scan.c PROPERTY COMPILE_DEFINITIONS
  CLANG_RESOURCE_DIR="${LOOPCORR_LLVM_LIBDIR}/clang/${LOOPCORR_LLVM_MAJOR}"
  OPENMP_HEADER="${compiler_headers}/omp.h")

# The table of clang's options is a list of macro calls, which C can read too. Since LLVM 20 an
# option's name is an offset into a C++ array, and stands in a comment.
find_file(option_table Options.inc PATHS ${LOOPCORR_LLVM_INCLUDEDIR}/clang
  PATH_SUFFIXES Options Driver NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(READ ${option_table} options)
string(REGEX REPLACE "\nOPTION\\([^,]*, [0-9]+ /\\* ([^\n*]*) \\*/" "\nOPTION(0, \"\\1\""
  options "${options}")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/clang_options.new "${options}")
file(COPY_FILE ${CMAKE_CURRENT_BINARY_DIR}/clang_options.new
  ${CMAKE_CURRENT_BINARY_DIR}/clang_options.inc ONLY_IF_DIFFERENT)
target_include_directories(lc_source SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
