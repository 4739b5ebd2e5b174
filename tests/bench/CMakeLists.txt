# Run by scripts/bench, never by CTest.
add_executable(bench_gemm bench_gemm.c)
target_link_libraries(bench_gemm PRIVATE test_host PkgConfig::TEST_OPENBLAS)
