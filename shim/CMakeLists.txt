if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|aarch64")
    message(FATAL_ERROR "The shim needs Linux on x86-64 or AArch64.")
endif()

file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/faster/kernels\\.c$")
add_library(opscope_shim SHARED ${sources} entry/thunks_${CMAKE_SYSTEM_PROCESSOR}.S)
target_link_libraries(opscope_shim PRIVATE opscope_core Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(opscope_shim PROPERTIES C_VISIBILITY_PRESET hidden
                      PUBLIC_HEADER ${PROJECT_SOURCE_DIR}/core/base/opscope.h)

function(add_kernels name)
    add_library(opscope_kernels_${name} OBJECT faster/kernels.c)
    target_compile_definitions(opscope_kernels_${name} PRIVATE KERNELS=kernels_${name})
    target_compile_options(opscope_kernels_${name} PRIVATE -O3 -g1 -ffp-contract=off ${ARGN})
    if(OPSCOPE_SANITIZE)
        # Instrumented, they would take very long to compile.
        target_compile_options(opscope_kernels_${name} PRIVATE -O1)
    endif()
    set_target_properties(opscope_kernels_${name} PROPERTIES C_VISIBILITY_PRESET hidden)
    target_link_libraries(opscope_shim PRIVATE opscope_kernels_${name})
endfunction()

add_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    add_kernels(avx2 -mavx2 -mfma)
endif()

# Exceptions, cancellation and the shim's own unwinder all pass through its frames.
target_compile_options(opscope_shim PRIVATE -fasynchronous-unwind-tables)

# For "omp simd" alone, which links nothing.
target_compile_options(opscope_shim PRIVATE -fopenmp-simd)

# The unwinder is a private copy of libgcc's, which the host's exceptions never see. Binding at
# load keeps the loader out of calls made in signal handlers and after vfork.
target_link_options(opscope_shim PRIVATE
    -static-libgcc LINKER:--exclude-libs,ALL LINKER:--as-needed LINKER:-z,now LINKER:-z,nodelete)

# Its own calls of dladdr reach its own, also where it is loaded after the C library.
target_link_options(opscope_shim PRIVATE LINKER:-Bsymbolic-functions)

foreach(allocator malloc calloc aligned_alloc realloc reallocarray strdup strndup free)
    target_link_options(opscope_shim PRIVATE LINKER:--wrap=${allocator})
endforeach()
if(OPSCOPE_SANITIZE)
    target_compile_definitions(opscope_shim PRIVATE OPSCOPE_IS_SANITIZED)
endif()
# Calls reach the wrappers only in the final link.
set_source_files_properties(host/malloc_wrappers.c host/heap.c PROPERTIES COMPILE_OPTIONS -fno-lto)

# The usual path crosses a dozen files.
include(CheckIPOSupported)
check_ipo_supported(RESULT can_inline_across_files LANGUAGES C)
if(can_inline_across_files AND NOT OPSCOPE_SANITIZE)
    set_target_properties(opscope_shim PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
endif()
