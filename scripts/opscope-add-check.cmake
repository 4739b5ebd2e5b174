# opscope_add_check(NAME <test> [BASELINE <file>] COMMAND <target or program> [<argument>...]
#                   [OPTIONS <option of opscope-check>...] [ENVIRONMENT <NAME=value>...]
#                   [WORKING_DIRECTORY <folder>])
#
# Adds a test that records the command and checks it against the baseline, and a build target
# <test>-baseline that records it and saves the baseline. docs/ci.md has the details.

if(CMAKE_VERSION VERSION_LESS 3.17)
    message(FATAL_ERROR "opscope's package needs CMake 3.17 or later.")
endif()

function(opscope_add_check)
    cmake_parse_arguments(PARSE_ARGV 0 check "" "NAME;BASELINE;WORKING_DIRECTORY"
                          "COMMAND;OPTIONS;ENVIRONMENT")
    if(DEFINED check_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "opscope_add_check: unknown arguments: ${check_UNPARSED_ARGUMENTS}")
    endif()
    if(NOT DEFINED check_NAME OR NOT DEFINED check_COMMAND)
        message(FATAL_ERROR "opscope_add_check needs a NAME and a COMMAND.")
    endif()
    if(NOT DEFINED check_BASELINE AND NOT check_OPTIONS MATCHES "(^|;)--max-reusable[;=]")
        message(FATAL_ERROR "opscope_add_check needs a BASELINE, or --max-reusable in OPTIONS.")
    endif()
    if(NOT DEFINED check_WORKING_DIRECTORY)
        set(check_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    endif()

    # Not list(POP_FRONT), which would split an argument at a semicolon.
    list(GET check_COMMAND 0 program)
    if(TARGET "${program}")
        string(LENGTH "${program}" length)
        string(SUBSTRING "${check_COMMAND}" ${length} -1 arguments)
        set(check_COMMAND "$<TARGET_FILE:${program}>${arguments}")
    endif()

    string(REGEX REPLACE "[^A-Za-z0-9_.+-]" "-" stem "${check_NAME}")
    set(runner sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/opscope-run-check.sh"
               "${CMAKE_CURRENT_BINARY_DIR}/opscope-traces/${stem}")
    set(recorder env ${check_ENVIRONMENT} $<TARGET_FILE:opscope::record> --)
    if(DEFINED check_BASELINE)
        get_filename_component(baseline "${check_BASELINE}" ABSOLUTE)
        set(save --save "${baseline}")
        if(check_OPTIONS MATCHES "--max-time-rise")
            list(APPEND save --times)
        endif()
        get_filename_component(baseline_folder "${baseline}" DIRECTORY)
        add_custom_target(${stem}-baseline
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${baseline_folder}"
            COMMAND ${runner} $<TARGET_FILE:opscope::check> ${save}
                    --run ${recorder} ${check_COMMAND}
            WORKING_DIRECTORY "${check_WORKING_DIRECTORY}" COMMENT "Saving ${baseline}" VERBATIM)
    else()
        set(baseline --no-baseline)
    endif()
    add_test(NAME "${check_NAME}"
        COMMAND ${runner} $<TARGET_FILE:opscope::check> ${check_OPTIONS} "${baseline}"
                --run ${recorder} ${check_COMMAND}
        WORKING_DIRECTORY "${check_WORKING_DIRECTORY}")
endfunction()
