# The project's own gate, on an example. After a change to the example, build the target
# check-example-baseline.

add_executable(check_example ${PROJECT_SOURCE_DIR}/tests/hosts/example.c)
target_link_libraries(check_example PRIVATE test_host PkgConfig::TEST_OPENBLAS)

opscope_add_check(NAME check/example BASELINE example-baseline.csv COMMAND check_example
    OPTIONS --max-calls-rise 0
    ENVIRONMENT OPENBLAS_NUM_THREADS=1 LD_PRELOAD=${sanitizer_runtime} ASAN_OPTIONS=detect_leaks=0)
set_tests_properties(check/example PROPERTIES LABELS integration TIMEOUT 300)
