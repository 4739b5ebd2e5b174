option(OPSCOPE_FUZZ "Link the libFuzzer target; needs clang and -fsanitize=fuzzer-no-link" OFF)

add_library(load_bytes OBJECT load_bytes.c)
target_link_libraries(load_bytes PUBLIC opscope_miner)

add_executable(mine_prefixes mine_prefixes.c)
target_link_libraries(mine_prefixes PRIVATE load_bytes)

# Every build compiles the target, so that it cannot fall behind the readers.
add_library(fuzz_target OBJECT fuzz_readers.c)
target_link_libraries(fuzz_target PUBLIC opscope_miner)

if(OPSCOPE_FUZZ)
    add_executable(fuzz_readers)
    target_link_libraries(fuzz_readers PRIVATE fuzz_target load_bytes)
    target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
endif()
