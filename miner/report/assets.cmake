# Compiles the HTML report's sources into the miner. CMake itself writes the C file, by running
# this file as a script, so a cross build needs no tool for the host.

set(folder ${CMAKE_CURRENT_LIST_DIR}/page)
set(page_template ${folder}/page.html)
set(page_style ${folder}/page.css)
# One script, in this order.
set(page_script basics.js charts.js run.js flame.js detail.js tables.js main.js)
list(TRANSFORM page_script PREPEND ${folder}/)

if(CMAKE_SCRIPT_MODE_FILE)
    set(source "#include \"miner/report/assets.h\"\n")
    foreach(asset page_template page_style page_script)
        string(APPEND source "const char ${asset}[] = {\n")
        foreach(file ${${asset}})
            file(READ ${file} digits HEX)
            string(REGEX REPLACE ".." "'\\\\x\\0',\n" bytes ${digits})
            string(APPEND source ${bytes})
        endforeach()
        string(APPEND source "0};\n")
    endforeach()
    file(WRITE ${OUTPUT} "${source}")
else()
    set(generated ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
    add_custom_command(OUTPUT ${generated}
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=${generated} -P ${CMAKE_CURRENT_LIST_FILE}
        DEPENDS ${page_template} ${page_style} ${page_script} ${CMAKE_CURRENT_LIST_FILE}
        VERBATIM)
    target_sources(opscope_miner PRIVATE ${generated})
endif()
