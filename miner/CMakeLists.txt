pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# A new analysis, reader or format is one file in its folder.
file(GLOB sources CONFIGURE_DEPENDS
     base/*.c csv/*.c run/*.c analysis/*/*.c findings/*.c files/*.c report/*.c check/*.c)
add_library(opscope_miner STATIC ${sources} cli/command.c)
target_link_libraries(opscope_miner PUBLIC opscope_core PkgConfig::JANSSON Threads::Threads m
                      ${CMAKE_DL_LIBS})

target_compile_options(opscope_miner PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)

foreach(command mine record run)
    add_executable(opscope-${command} cli/${command}.c)
    target_link_libraries(opscope-${command} PRIVATE opscope_miner)
    install(TARGETS opscope-${command})
endforeach()

# Commands look for the shim relative to themselves, so an installation can be moved.
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(run/launch.c PROPERTIES
    COMPILE_DEFINITIONS INSTALLED_LIBRARY_FOLDER="${library_folder}")

include(drivers/drivers.cmake OPTIONAL)
include(report/assets.cmake OPTIONAL)
include(check/check.cmake OPTIONAL)
