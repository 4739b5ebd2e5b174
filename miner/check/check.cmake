add_executable(opscope-check cli/check.c)
target_link_libraries(opscope-check PRIVATE opscope_miner)
install(TARGETS opscope-check)

# The names that find_package(opscope) gives, for this project and one that adds it as a subfolder.
foreach(command record run mine check)
    add_executable(opscope::${command} ALIAS opscope-${command})
endforeach()
add_dependencies(opscope-record opscope_shim)
add_dependencies(opscope-run opscope_shim)
include(${PROJECT_SOURCE_DIR}/scripts/opscope-add-check.cmake)
