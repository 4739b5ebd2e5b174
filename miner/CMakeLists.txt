pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
set(jansson PkgConfig::JANSSON)
if(SKBUILD)
    # An installation by pip must not need the system's. scripts/wheel names one that it bundles.
    find_library(JANSSON_ARCHIVE NAMES libjansson.a jansson HINTS ${JANSSON_LIBDIR} REQUIRED)
    set(jansson ${JANSSON_ARCHIVE})
    include_directories(SYSTEM ${JANSSON_INCLUDE_DIRS})
endif()

# A new analysis, reader or format is one file in its folder.
file(GLOB sources CONFIGURE_DEPENDS
     base/*.c document/*.c csv/*.c sampler/*.c run/*.c analysis/*.c analysis/*/*.c findings/*.c
     advice/*.c files/*.c files/*/*.c report/*.c check/*.c diff/*.c compare/*.c trial/*.c
     doctor/*.c tune/*.c cli/*.c)
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(opscope_miner STATIC ${sources})
target_link_libraries(opscope_miner PUBLIC opscope_core ${jansson} Threads::Threads m
                      ${CMAKE_DL_LIBS})

target_compile_options(opscope_miner PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)

set(commands opscope opscope-record opscope-mine opscope-check opscope-run)
foreach(command ${commands})
    string(REPLACE opscope- "" name ${command})
    add_executable(${command} cli/main.c)
    add_executable(opscope::${name} ALIAS ${command})
    target_compile_definitions(${command} PRIVATE COMMAND=${name}_command)
    target_link_libraries(${command} PRIVATE opscope_miner)
    add_dependencies(${command} opscope_shim)
endforeach()

# Commands look for the shim relative to themselves, so an installation can be moved.
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(run/launch.c PROPERTIES
    COMPILE_DEFINITIONS INSTALLED_LIBRARY_FOLDER="${library_folder}")

include(report/assets.cmake)
include(python/python.cmake)
if(OPSCOPE_DRIVERS)
    include(drivers/drivers.cmake)
endif()
set(commands ${commands} PARENT_SCOPE)

# A project that adds this one as a subfolder gets what find_package(opscope) gives.
include(${PROJECT_SOURCE_DIR}/scripts/opscope-add-check.cmake)
add_library(opscope_label INTERFACE)
add_library(opscope::label ALIAS opscope_label)
target_include_directories(opscope_label INTERFACE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(opscope_label INTERFACE ${CMAKE_DL_LIBS})
configure_file(../core/base/opscope.h ${PROJECT_BINARY_DIR}/include/opscope.h COPYONLY)
set(opscope_SHIM ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libopscope_shim.so CACHE INTERNAL "")
