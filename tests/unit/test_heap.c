#include "shim/host/heap.h"
#include "tests/unit/seeded.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    unsigned char *data;
    size_t size;
    unsigned char mark;
} Block;

static size_t random_size(void) {
    return random_below((size_t)1 << random_below(21));
}

static void expect_marked(const Block *block, size_t size, unsigned char mark) {
    assert_true(size == 0 ||
                (block->data[0] == mark && memcmp(block->data, block->data + 1, size - 1) == 0));
}

static size_t mapped_pages(void) {
    char line[100] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(fgets(line, sizeof line, file));
    assert_int_equal(fclose(file), 0);
    return strtoul(line, NULL, 10);
}

static void renew(Block *block) {
    size_t size = random_size();
    size_t alignment = (size_t)1 << random_below(13);
    uint64_t way = random_below(3);
    if (way == 0) {
        block->data = heap_resize(block->data, size);
        expect_marked(block, size < block->size ? size : block->size, block->mark);
    } else {
        heap_free(block->data);
        block->data = way == 1 ? heap_allocate(size, alignment) : heap_allocate_zeroed(size);
        expect_marked(block, way == 1 ? 0 : size, 0);
    }
    assert_non_null(block->data);
    assert_int_equal((uintptr_t)block->data % (way == 1 ? alignment : _Alignof(max_align_t)), 0);
    *block = (Block){block->data, size, (unsigned char)random_below(256)};
    memset(block->data, block->mark, size);
}

static void blocks_keep_their_contents_and_go_back_to_the_system(void **state) {
    (void)state;
    enum { COUNT = 2000 };
    static Block blocks[COUNT];
    size_t before = mapped_pages();
    for (int step = 0; step < 10 * COUNT; step++) {
        Block *block = &blocks[random_below(COUNT)];
        expect_marked(block, block->size, block->mark);
        renew(block);
    }
    size_t at_most = mapped_pages() - before;
    for (Block *block = blocks; block < blocks + COUNT; block++) {
        expect_marked(block, block->size, block->mark);
        heap_free(block->data);
    }
    assert_true(mapped_pages() - before < at_most / 10);
}

static void an_impossible_size_is_refused(void **state) {
    (void)state;
    assert_null(heap_allocate(SIZE_MAX, 1));
    assert_null(heap_allocate_zeroed(SIZE_MAX / 4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED_TEST(blocks_keep_their_contents_and_go_back_to_the_system),
        cmocka_unit_test(an_impossible_size_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
