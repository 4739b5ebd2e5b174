cmake_minimum_required(VERSION 3.21)
project(opscope VERSION 0.1.0 DESCRIPTION "Says why a program's linear algebra is slow"
        LANGUAGES C ASM)

# As part of another project or of a wheel, it builds the shim and the commands, and no more.
set(stands_alone OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
    set(stands_alone ON)
    option(BUILD_TESTING "Build the tests" ON)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
    endif()
endif()
add_compile_options($<$<CONFIG:>:-O2>)

option(OPSCOPE_DRIVERS "Build the example drivers, which need OpenBLAS" ${stands_alone})
option(OPSCOPE_INSTALL "Add opscope's files to the installation" ${PROJECT_IS_TOP_LEVEL})
option(OPSCOPE_WERROR "Treat compiler warnings as errors, as CI does" OFF)
set(OPSCOPE_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

if(SKBUILD)
    set(CMAKE_INSTALL_LIBDIR lib)
endif()
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE OPSCOPE_VERSION="${PROJECT_VERSION}")

set(c_warnings -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef
               -Wvla -Wpointer-arith -Wwrite-strings)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${c_warnings}>")
if(OPSCOPE_WERROR)
    add_compile_options(-Werror)
endif()

if(OPSCOPE_SANITIZE)
    add_compile_options(-fsanitize=${OPSCOPE_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${OPSCOPE_SANITIZE})
endif()

add_subdirectory(core)
add_subdirectory(shim)
add_subdirectory(miner)

if(stands_alone AND BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()

if(OPSCOPE_INSTALL)
    include(scripts/packaging.cmake)
endif()
