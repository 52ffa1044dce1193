# The installed tree may be moved: the program finds the plugin, and the plugin its modules, by
# relative paths. The plugin goes straight into lib/, which under /usr is where clang looks for it.
include(CMakePackageConfigHelpers)

install(TARGETS loopcorr DESTINATION bin)
if(LOOPCORR_PLUGIN)
  install(TARGETS plugin DESTINATION lib)
endif()

write_basic_package_version_file(loopcorr-config-version.cmake COMPATIBILITY AnyNewerVersion
  ARCH_INDEPENDENT)
install(FILES cmake/loopcorr-config.cmake ${PROJECT_BINARY_DIR}/loopcorr-config-version.cmake
  DESTINATION lib/cmake/loopcorr)

add_custom_command(OUTPUT loopcorr.1 DEPENDS loopcorr cmake/ManPage.cmake docs/loopcorr.1.in
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:loopcorr> -DVERSION=${PROJECT_VERSION}
    -DTEMPLATE=${PROJECT_SOURCE_DIR}/docs/loopcorr.1.in -P ${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake)
add_custom_target(man_page ALL DEPENDS loopcorr.1)
install(FILES ${PROJECT_BINARY_DIR}/loopcorr.1 DESTINATION share/man/man1)

install(FILES docs/schema.json DESTINATION share/loopcorr)
install(DIRECTORY uarch-models DESTINATION share/loopcorr)
install(FILES README.md DESTINATION share/doc/loopcorr)
install(FILES LICENSE DESTINATION share/doc/loopcorr RENAME copyright)
install(DIRECTORY docs DESTINATION share/doc/loopcorr PATTERN *.in EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The loopcorr project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "explains what a compiler made of a loop, and why it is slow")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "loopcorr matches source loops to machine code, models them on a CPU,\n"
  "profiles programs, and finds the loop and the cause behind a regression.")
list(JOIN CPACK_DEBIAN_PACKAGE_DESCRIPTION "" CPACK_DEBIAN_PACKAGE_DESCRIPTION)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang, libdebuginfod1")
set(CPACK_LOOPCORR_PROGRAM ${PROJECT_BINARY_DIR}/loopcorr)
set(CPACK_LOOPCORR_LLVM_MAJOR ${LOOPCORR_LLVM_MAJOR})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/DebianDepends.cmake)
include(CPack)
