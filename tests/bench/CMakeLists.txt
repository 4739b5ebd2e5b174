# Run by scripts/bench, never by CTest.
foreach(name bench_gemm bench_lapack)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE test_host PkgConfig::TEST_OPENBLAS)
endforeach()

add_library(bench_idle_blas MODULE bench_idle_blas.c)
