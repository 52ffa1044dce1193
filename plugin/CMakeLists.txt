# Builds loopcorr.so, and in loopcorr-modules/ one module for each clang that has its headers
# installed. A module is named after the file that holds its clang's code; see loader.c.
# Its AST pass is a second library beside it; see ast_module.h.

set(LOOPCORR_CLANG "" CACHE STRING "Prefixes of further clang installations to build modules for")
set(source ${PROJECT_SOURCE_DIR}/correlator/source)

add_library(plugin MODULE loader.c)
target_link_libraries(plugin PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(plugin PROPERTIES
  PREFIX "" OUTPUT_NAME loopcorr LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# What needs no header of clang or LLVM is compiled once.
add_library(plugin_common STATIC liveness.c options.c redact.c reduced_headers.c
  ${source}/loop.c ${source}/pragma.c ${source}/plugin_data.c ${source}/remark.c ${source}/plugin_data_rows.c
  ${source}/spelling.c)
target_link_libraries(plugin_common PUBLIC lc_base PkgConfig::zlib)
file(GLOB ast_sources CONFIGURE_DEPENDS ${source}/ast/*.c)

# Sets `problem` in the caller if the clang in `prefix` cannot have a module.
function(add_clang_module prefix)
  set(problem "" PARENT_SCOPE)
  set(headers ${prefix}/include)
  # A build tree has the generated headers only, and knows where the others are.
  if(EXISTS ${prefix}/CMakeCache.txt)
    load_cache(${prefix} READ_WITH_PREFIX tree_ LLVM_SOURCE_DIR)
    list(APPEND headers ${prefix}/tools/clang/include
      ${tree_LLVM_SOURCE_DIR}/include ${tree_LLVM_SOURCE_DIR}/../clang/include)
  endif()
  set(only_here NO_DEFAULT_PATH NO_CACHE)
  find_program(compiler clang PATHS ${prefix}/bin ${only_here})
  find_library(libclang clang PATHS ${prefix}/lib ${prefix}/lib64 ${only_here})
  find_path(clang_headers clang/Frontend/FrontendPluginRegistry.h PATHS ${headers} ${only_here})
  find_path(llvm_headers llvm/Passes/PassBuilder.h PATHS ${headers} ${only_here})
  if(NOT (compiler AND libclang AND clang_headers AND llvm_headers))
    set(problem "it lacks clang, libclang, or the headers of clang and LLVM" PARENT_SCOPE)
    return()
  endif()

  file(REAL_PATH ${compiler} holder)
  execute_process(COMMAND ldd ${holder} OUTPUT_VARIABLE libraries)
  if(libraries MATCHES "=> ([^\n]*/libclang(-cpp|Frontend)\\.so[^ ]*)")
    file(REAL_PATH ${CMAKE_MATCH_1} holder)
  endif()
  cmake_path(GET holder FILENAME name)
  if(TARGET plugin-${name})
    return()
  endif()

  message(STATUS "Plugin module for ${compiler}: ${name}.so")
  add_library(plugin-${name} MODULE hooks.cpp ast_process.c ir.c recorder.c)
  target_compile_definitions(plugin-${name} PRIVATE LOOPCORR_AST_MODULE="${name}-ast.so")
  target_link_libraries(plugin-${name} PRIVATE plugin_common ${CMAKE_DL_LIBS})
  # A symbol that this clang lacks must fail the load.
  target_link_options(plugin-${name} PRIVATE LINKER:-z,now)
  add_library(plugin-${name}-ast MODULE ast_module.c ${ast_sources})
  target_link_libraries(plugin-${name}-ast PRIVATE plugin_common ${libclang})
  foreach(module ${name} ${name}-ast)
    target_include_directories(plugin-${module} SYSTEM PRIVATE ${headers})
    set_target_properties(plugin-${module} PROPERTIES PREFIX "" OUTPUT_NAME ${module}
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/loopcorr-modules)
    add_dependencies(plugin plugin-${module})
    install(TARGETS plugin-${module} DESTINATION lib/loopcorr-modules)
  endforeach()
endfunction()

# The adapter is a few calls under many headers: more than inlining would only slow the build.
set_source_files_properties(hooks.cpp PROPERTIES COMPILE_OPTIONS "-O1;-g0;-fno-rtti;-fno-exceptions")

foreach(prefix ${LOOPCORR_CLANG})
  add_clang_module(${prefix})
  if(problem)
    message(FATAL_ERROR "LOOPCORR_CLANG names ${prefix}, but ${problem}.")
  endif()
endforeach()

cmake_path(GET LOOPCORR_LLVM_BINDIR PARENT_PATH own_prefix)
file(GLOB debian_prefixes /usr/lib/llvm-1[4-9] /usr/lib/llvm-[2-9][0-9])
foreach(prefix ${own_prefix} ${debian_prefixes})
  add_clang_module(${prefix})
  if(problem)
    message(STATUS "No plugin module for ${prefix}: ${problem}")
  endif()
endforeach()
