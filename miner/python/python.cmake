# The package as a wheel has it, in the build folder: PYTHONPATH=build/python.

set(package ${PROJECT_BINARY_DIR}/python/opscope)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/opscope/*.py)
foreach(part ${modules} ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/lib)
    cmake_path(GET part FILENAME name)
    file(CREATE_LINK ${part} ${package}/${name} SYMBOLIC)
endforeach()
