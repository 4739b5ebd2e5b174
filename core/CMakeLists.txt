find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
# libdw is opened at run time, so only its headers are needed.
find_path(LIBDW_INCLUDE_DIR elfutils/libdw.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/vector_kernels\\.c$")
add_library(opscope_core STATIC ${sources})
target_include_directories(opscope_core SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR} ${LIBDW_INCLUDE_DIR})
# The shim may need neither libxxhash nor libm to load: xxHash is inlined, and without errno a
# square root is one instruction.
target_compile_definitions(opscope_core PUBLIC XXH_INLINE_ALL)
target_compile_options(opscope_core PUBLIC -fno-math-errno -ffp-contract=off)
target_compile_options(opscope_core PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
set_target_properties(opscope_core PROPERTIES C_VISIBILITY_PRESET hidden)
# `omp simd` lets sums be vectorised and needs no library. Traps are off while the shim sketches.
set_source_files_properties(content/sketch_grid.c content/sketch_rank.c content/sketch_take.c
    PROPERTIES COMPILE_OPTIONS "-O3;-fopenmp-simd;-fno-trapping-math")
# A processor's peak is that of its fused multiply-adds, in a loop that stays in registers.
set_source_files_properties(machine/rates.c PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast")
# clang warns of each such loop that it leaves scalar, which costs only speed.
target_compile_options(opscope_core PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)

function(add_vector_path name)
    add_library(opscope_${name} OBJECT content/vector_kernels.c)
    target_include_directories(opscope_${name} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
    target_compile_definitions(opscope_${name} PRIVATE
        XXH_INLINE_ALL VECTOR_PATH=vector_${name} VECTOR_PATH_NAME="${name}")
    target_compile_options(opscope_${name} PRIVATE -O3 -fno-trapping-math ${ARGN})
    set_target_properties(opscope_${name} PROPERTIES C_VISIBILITY_PRESET hidden)
    target_sources(opscope_core PRIVATE $<TARGET_OBJECTS:opscope_${name}>)
endfunction()

add_vector_path(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_vector_path(avx2 -mavx2)
    add_vector_path(avx512 -mavx512f -mavx512dq -mavx512vl -mprefer-vector-width=512)
endif()
