# Finds the correlator's libraries. The plugin finds its clangs itself.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
foreach(package libelf libdw jansson yaml-0.1 zlib libmd)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET GLOBAL ${package})
endforeach()
find_library(ZYDIS_LIBRARY Zydis REQUIRED)
find_path(UTHASH_INCLUDE_DIR uthash.h REQUIRED)
include_directories(SYSTEM ${UTHASH_INCLUDE_DIR})

find_program(LOOPCORR_LLVM_CONFIG
  NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config
  DOC "llvm-config of the LLVM (19 to 22) that the correlator links" REQUIRED)
foreach(query version includedir libdir bindir)
  string(TOUPPER ${query} name)
  execute_process(COMMAND ${LOOPCORR_LLVM_CONFIG} --${query} OUTPUT_VARIABLE LOOPCORR_LLVM_${name}
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
string(REGEX MATCH "^[0-9]+" LOOPCORR_LLVM_MAJOR ${LOOPCORR_LLVM_VERSION})
if(LOOPCORR_LLVM_MAJOR LESS 19)
  message(FATAL_ERROR "${LOOPCORR_LLVM_CONFIG} is LLVM ${LOOPCORR_LLVM_VERSION}; loopcorr needs 19 "
    "or later. Run scripts/install-packages, or set LOOPCORR_LLVM_CONFIG.")
endif()

foreach(library LLVM clang)
  find_library(LOOPCORR_LIB_${library} ${library} PATHS ${LOOPCORR_LLVM_LIBDIR}
    NO_DEFAULT_PATH NO_CACHE REQUIRED)
  add_library(llvm::${library} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(llvm::${library} PROPERTIES
    IMPORTED_LOCATION ${LOOPCORR_LIB_${library}}
    INTERFACE_INCLUDE_DIRECTORIES ${LOOPCORR_LLVM_INCLUDEDIR})
endforeach()
