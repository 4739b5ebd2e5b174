# What is installed, and the .deb and tarball that CPack makes of it.

install(TARGETS opscope_shim ${commands})
if(SKBUILD)
    return()
endif()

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

find_program(HELP2MAN help2man)
if(HELP2MAN AND NOT CMAKE_CROSSCOMPILING)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/man)
    foreach(command ${commands})
        set(page ${PROJECT_BINARY_DIR}/man/${command}.1)
        add_custom_command(OUTPUT ${page} DEPENDS ${command}
            COMMAND ${HELP2MAN} --no-info --name "part of opscope, the linear algebra profiler"
                    --output ${page} ./${command}
            WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} # help2man quotes no path
            VERBATIM)
        list(APPEND pages ${page})
    endforeach()
    add_custom_target(opscope_man_pages ALL DEPENDS ${pages})
    install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
if(NOT CMAKE_CROSSCOMPILING)
    # bash loads a command's completion from the file with its name.
    set(completion ${PROJECT_BINARY_DIR}/package/completion.bash)
    add_custom_command(OUTPUT ${completion} DEPENDS opscope
        COMMAND opscope --completion > ${completion} VERBATIM)
    add_custom_target(opscope_completion ALL DEPENDS ${completion})
    foreach(command opscope opscope-record opscope-mine opscope-check opscope-run)
        install(FILES ${completion} RENAME ${command}
                DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    endforeach()
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
        DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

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
