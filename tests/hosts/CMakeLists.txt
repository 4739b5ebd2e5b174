# These have known answers, and are built as the product is.
foreach(name check_work known_answers three_sites)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE test_host PkgConfig::TEST_OPENBLAS)
endforeach()

# The rest stand in for other people's. Like those, they are built without sanitizers: the
# harness preloads the runtime that a sanitized shim needs.
add_compile_options(-fno-sanitize=all)
add_link_options(-fno-sanitize=all)

# Debian's libblas.so.3 lets a test pick OpenBLAS, netlib or BLIS with LD_LIBRARY_PATH.
add_library(swappable_blas INTERFACE)
if(EXISTS ${TEST_OPENBLAS_LIBDIR}/libblas.so.3)
    target_include_directories(swappable_blas INTERFACE ${TEST_OPENBLAS_INCLUDE_DIRS})
    target_link_libraries(swappable_blas INTERFACE ${TEST_OPENBLAS_LIBDIR}/libblas.so.3)
else()
    target_link_libraries(swappable_blas INTERFACE PkgConfig::TEST_OPENBLAS)
endif()

add_library(swappable_lapack INTERFACE)
if(EXISTS ${TEST_OPENBLAS_LIBDIR}/liblapack.so.3)
    target_link_libraries(swappable_lapack INTERFACE ${TEST_OPENBLAS_LIBDIR}/liblapack.so.3)
endif()

add_custom_target(test_hosts)

# add_host(SOURCE [LIBRARY...]) builds the program host_STEM.
function(add_host source)
    cmake_path(GET source STEM name)
    add_executable(host_${name} ${source})
    target_link_libraries(host_${name} PRIVATE test_host ${ARGN})
    # So that a BLAS finds the host's own xerbla.
    set_target_properties(host_${name} PROPERTIES ENABLE_EXPORTS ON)
    add_dependencies(test_hosts host_${name})
endfunction()

# add_host_library(NAME SOURCE [LIBRARY...]) builds libNAME.so.
function(add_host_library name source)
    add_library(${name} SHARED ${source})
    target_include_directories(${name} PRIVATE ${TEST_OPENBLAS_INCLUDE_DIRS})
    target_link_libraries(${name} PRIVATE test_host ${ARGN})
    add_dependencies(test_hosts ${name})
endfunction()

add_host_library(constructor constructor.c swappable_blas)
add_host_library(write_faults write_faults.c)
add_host_library(length_echo length_echo.c)
add_host_library(plugin_unlinked plugin.c)
add_host_library(plugin_openblas plugin.c PkgConfig::TEST_OPENBLAS)
target_link_options(plugin_unlinked PRIVATE LINKER:-z,lazy)

add_host(processes.c swappable_blas)
add_host(interruptions.c swappable_blas)
add_host(heap_calls.c swappable_blas)
add_host(threads.c swappable_blas)
add_host(state.c swappable_blas)
add_host(waste.c swappable_blas)
add_host(labels.c swappable_blas)
add_host(error_jump.c swappable_blas)
add_host(future_python.c swappable_blas)
add_host(lifetime.c swappable_blas constructor)
add_host(habits.c swappable_lapack swappable_blas)
add_host(lapack.c swappable_lapack swappable_blas)
add_host(pencils.c swappable_lapack swappable_blas)
add_host(formulas.c swappable_lapack swappable_blas)
add_host(heap_layout.c swappable_lapack swappable_blas)
add_host(cached.c swappable_lapack swappable_blas)
add_host(random_calls.c swappable_lapack swappable_blas)
add_host(timed.c swappable_lapack swappable_blas)
add_host(phases.c swappable_blas)
add_host(without_sampling.c)
add_host(loader.c)
add_host(signals.c)

add_host_library(clocked_blas clocked_blas.c swappable_lapack swappable_blas)
add_executable(host_clocked cached.c)
target_compile_definitions(host_clocked PRIVATE CLOCKED)
target_link_libraries(host_clocked PRIVATE clocked_blas test_host swappable_blas)
add_dependencies(test_hosts host_clocked)

foreach(language R OCTAVE JULIA)
    add_executable(host_future_${language} future_languages.c)
    target_compile_definitions(host_future_${language} PRIVATE AS_${language})
    target_link_libraries(host_future_${language} PRIVATE test_host swappable_blas)
    set_target_properties(host_future_${language} PROPERTIES ENABLE_EXPORTS ON)
endforeach()

# The tests build these themselves, in many ways. This target is for the linter.
file(GLOB built_by_tests CONFIGURE_DEPENDS binding/*.c lines.c)
add_library(built_by_tests OBJECT EXCLUDE_FROM_ALL ${built_by_tests})
target_link_libraries(built_by_tests PRIVATE PkgConfig::TEST_OPENBLAS)

# What follows is built where its prerequisite is there; otherwise its tests are skipped.
set(netlib /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas/libblas.so.3)
if(EXISTS ${netlib})
    add_host_library(plugin_netlib plugin.c ${netlib})
endif()

find_library(TEST_OPENBLAS64 libopenblas64.so.0)
if(TEST_OPENBLAS64)
    add_host_library(plugin_openblas64 plugin.c ${TEST_OPENBLAS64})
    target_compile_definitions(plugin_openblas64 PRIVATE BLAS_INTEGER=int64_t)
endif()

pkg_check_modules(TEST_GSL QUIET gsl)
if(TEST_GSL_FOUND)
    add_host(gsl.c ${TEST_GSL_LINK_LIBRARIES})
    target_include_directories(host_gsl PRIVATE ${TEST_GSL_INCLUDE_DIRS})
endif()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    set(CMAKE_CXX_STANDARD 17)
    add_host(cxx.cpp swappable_blas)
endif()

find_program(CMAKE_Fortran_COMPILER gfortran)
if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
    add_host(fortran.f90 swappable_blas)
endif()
