pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
find_program(LOOPCORR_LIT NAMES lit lit.py
  HINTS ${LOOPCORR_LLVM_BINDIR} ${LOOPCORR_LLVM_BINDIR}/../build/utils/lit REQUIRED)
get_property(stages GLOBAL PROPERTY LOOPCORR_STAGES)

# unit/STAGE/NAME_test.c is one cmocka program; the other C files beside it are its fixtures.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*/*_test.c)
foreach(source ${unit_tests})
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME stage)
  cmake_path(GET source STEM name)
  file(GLOB fixtures CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER fixtures EXCLUDE REGEX "_test\\.c$")
  add_executable(${stage}_${name} ${source} ${fixtures})
  target_include_directories(${stage}_${name} PRIVATE unit)
  target_link_libraries(${stage}_${name} PRIVATE ${stages} PkgConfig::cmocka)
  add_test(NAME unit/${stage}/${name} COMMAND ${stage}_${name})
endforeach()

# tools/NAME.c shows lit tests what one stage makes of its input.
file(GLOB tools CONFIGURE_DEPENDS tools/*.c)
foreach(source ${tools})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${stages})
endforeach()

# fuzz/NAME.c feeds one reader. Every build compiles them; one with libFuzzer also links them.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.c)
foreach(source ${fuzzers})
  cmake_path(GET source STEM name)
  if(LOOPCORR_SANITIZE MATCHES fuzzer)
    add_executable(fuzz-${name} ${source})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${source})
  endif()
  target_link_libraries(fuzz-${name} PRIVATE ${stages})
endforeach()

# Two headers that give one name two meanings would not compile together.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/correlator/*.h ${PROJECT_SOURCE_DIR}/plugin/*.h)
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
list(JOIN headers "" includes)
file(CONFIGURE OUTPUT all_headers.c CONTENT "${includes}")
add_library(all_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/all_headers.c)
target_link_libraries(all_headers PRIVATE ${stages})

configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LOOPCORR_LIT} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR}/lit)
