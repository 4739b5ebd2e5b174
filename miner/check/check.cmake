add_executable(opscope-check cli/check.c)
target_link_libraries(opscope-check PRIVATE opscope_miner)
install(TARGETS opscope-check)
