/* cmocka, and seeded random numbers for property tests. */
#ifndef OPSCOPE_TESTS_UNIT_SEEDED_H
#define OPSCOPE_TESTS_UNIT_SEEDED_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* cmocka has a macro with the name of core's function. */
#undef fail

static inline uint64_t random_bits(void) {
    return (uint64_t)lrand48() << 42 ^ (uint64_t)lrand48() << 21 ^ (uint64_t)lrand48();
}

static inline uint64_t random_below(uint64_t limit) {
    return random_bits() % limit;
}

static inline int seed(void **state) {
    (void)state;
    srand48(20260101);
    return 0;
}

#define SEEDED_TEST(name) cmocka_unit_test_setup(name, seed)

#endif
