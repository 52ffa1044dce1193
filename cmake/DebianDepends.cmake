# Run by cpack. Only the program's libraries are dependencies: a plugin module is loaded by the
# clang that brings its libraries, and counting them would pull in every version of LLVM.
cmake_path(GET CPACK_LOOPCORR_PROGRAM PARENT_PATH build)
set(folder ${build}/_CPack_Packages/depends)
file(WRITE ${folder}/debian/control "")
# The run path leads to links that belong to LLVM's development packages.
file(COPY ${CPACK_LOOPCORR_PROGRAM} DESTINATION ${folder})
file(RPATH_REMOVE FILE ${folder}/loopcorr)
execute_process(COMMAND dpkg-shlibdeps -O loopcorr WORKING_DIRECTORY ${folder}
  OUTPUT_VARIABLE libraries OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "shlibs:Depends=" "" libraries "${libraries}")

# Parsing sources on demand takes libclang's own headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${libraries}, libclang-common-${CPACK_LOOPCORR_LLVM_MAJOR}-dev")
