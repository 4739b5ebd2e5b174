pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)

add_library(opscope_driver STATIC drivers/driver.c drivers/matrix.c)
target_link_libraries(opscope_driver PUBLIC opscope_miner PkgConfig::OPENBLAS ${CMAKE_DL_LIBS})
# Reports name the drivers' lines in any build type, and a tail call would erase a caller.
target_compile_options(opscope_driver PUBLIC -g -fno-optimize-sibling-calls)

foreach(command replay sweep demo)
    add_executable(opscope-${command} drivers/${command}.c)
    target_link_libraries(opscope-${command} PRIVATE opscope_driver)
    set_target_properties(opscope-${command} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    add_dependencies(opscope-${command} opscope_shim)
    list(APPEND commands opscope-${command})
endforeach()
