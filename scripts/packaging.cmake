# What is installed beside the programs, and the .deb and tarball that CPack makes of it all.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/opscope)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/opscope-config.cmake.in
    ${PROJECT_BINARY_DIR}/package/opscope-config.cmake
    INSTALL_DESTINATION ${package_folder}
    PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/opscope-config-version.cmake
    COMPATIBILITY SameMajorVersion)
install(FILES
    ${PROJECT_BINARY_DIR}/package/opscope-config.cmake
    ${PROJECT_BINARY_DIR}/package/opscope-config-version.cmake
    ${CMAKE_CURRENT_LIST_DIR}/opscope-add-check.cmake
    ${CMAKE_CURRENT_LIST_DIR}/opscope-run-check.sh
    DESTINATION ${package_folder})

foreach(section 1 7)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/man/
            DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section} FILES_MATCHING PATTERN *.${section})
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN man EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_PACKAGE_FILE_NAME opscope-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_PACKAGE_CONTACT "opscope")
    set(CPACK_PACKAGE_VENDOR "opscope")
    set(CPACK_STRIP_FILES OFF) # the drivers' reports name their own lines
    set(CPACK_VERBATIM_VARIABLES ON)
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")

    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION devel)
    set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
        "A preloaded library records a program's matrix products, and a miner ranks\nthose it need not compute. opscope-check fails a CI job that adds such work.")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # The shim opens libdw at run time, so no scan of the programs finds it.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libdw1 | libdw1t64")
    include(CPack)
endif()
