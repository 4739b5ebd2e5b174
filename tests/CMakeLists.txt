# Tests are found by where they are, so adding one needs no edit here:
#
#   unit/test_*.c            a cmocka test of core and miner
#   integration/*/test_*.py  a pytest file that drives programs: of the shim, miner or check
#   full/test_*.py           a pytest file that needs heavy installs (label "full")
#
# hosts/ has the programs that they drive, and support/ their helpers.

pkg_check_modules(TEST_CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(TEST_OPENBLAS REQUIRED IMPORTED_TARGET openblas)

# The distribution's numpy, torch and pytest belong to its own Python, not to the first on PATH.
find_program(OPSCOPE_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/programs)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/programs)

# A sanitized shim loads only behind its sanitizer's runtime.
set(sanitizer_runtime "")
if(OPSCOPE_SANITIZE MATCHES "address|thread")
    string(SUBSTRING ${CMAKE_MATCH_0} 0 1 initial)
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=lib${initial}san.so
                    OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
file(CONFIGURE OUTPUT config.json CONTENT [[{
  "version": "@PROJECT_VERSION@",
  "multiarch": "@CMAKE_LIBRARY_ARCHITECTURE@",
  "sanitize": "@OPSCOPE_SANITIZE@",
  "sanitizer_runtime": "@sanitizer_runtime@"
}
]] @ONLY)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE opscope_miner opscope_core PkgConfig::TEST_CMOCKA m)
    set_target_properties(${name} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/unit)
    add_test(NAME unit/${name} COMMAND ${name})
    set_tests_properties(unit/${name} PROPERTIES LABELS unit TIMEOUT 300)
endforeach()
target_sources(test_fixed_factors PRIVATE ${PROJECT_SOURCE_DIR}/shim/detect/fixed_factors.c)
foreach(part heap lock signals this_thread)
    target_sources(test_heap PRIVATE ${PROJECT_SOURCE_DIR}/shim/host/${part}.c)
endforeach()

add_library(test_host INTERFACE)
target_compile_options(test_host INTERFACE -g)
target_include_directories(test_host INTERFACE ${PROJECT_SOURCE_DIR}/core/base)
target_link_libraries(test_host INTERFACE Threads::Threads m ${CMAKE_DL_LIBS})

# These take most of the time, so only --full and --asan run them (label "slow").
set(slow_tests test_budget test_builds test_cache test_causes test_delta test_heap test_interruptions
    test_lapack_routines test_lives test_rewrites test_routines test_small_calls test_tune)

foreach(group integration full)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${group}/test_*.py)
    foreach(file ${files})
        cmake_path(RELATIVE_PATH file OUTPUT_VARIABLE name)
        cmake_path(REMOVE_EXTENSION name)
        add_test(NAME ${name} COMMAND ${OPSCOPE_TEST_PYTHON} -B -m pytest ${file})
        cmake_path(GET file STEM stem)
        set(label ${group})
        if(stem IN_LIST slow_tests)
            set(label slow)
        endif()
        # The long ones start first, so that no processor waits at the end.
        if(NOT label STREQUAL integration)
            set_tests_properties(${name} PROPERTIES COST 100)
        endif()
        # conftest.py exits with 77 where any test of the file was skipped.
        set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77
                             TIMEOUT 1200 ENVIRONMENT OPSCOPE_TEST_BUILD=${PROJECT_BINARY_DIR})
    endforeach()
endforeach()

foreach(folder hosts integration/check fuzz bench)
    add_subdirectory(${folder})
endforeach()
