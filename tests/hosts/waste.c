// Programs whose waste, and the line that causes it, are known by construction.
#include "scenario.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WIDE = 24, WIDE_ELEMENTS = WIDE * WIDE };

static float weights[WIDE_ELEMENTS];

static void fill(float *values, size_t count, uint64_t seed) {
    for (size_t i = 0; i < count; i++) {
        seed = (seed ^ seed >> 31) * 0xbf58476d1ce4e5b9U + 1;
        values[i] = (float)(seed >> 40) / (1 << 23) - 1;
    }
}

__attribute__((noinline)) static void times_weights(int side, const float *input, float *output) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, input, side,
                weights, side, 0, output, side);
    __asm__ volatile("" ::: "memory"); // no tail call
}

__attribute__((noinline)) static void product_of(int side, uint64_t seed) {
    float input[WIDE_ELEMENTS], output[WIDE_ELEMENTS];
    fill(input, (size_t)side * (size_t)side, seed);
    times_weights(side, input, output);
}

// "INPUTS,EPOCHS,SHUFFLED,SIDE": each input once an epoch.
static void epochs(const char *argument) {
    char *rest = NULL;
    long inputs = strtol(argument, &rest, 10);
    long rounds = strtol(rest + 1, &rest, 10);
    long shuffled = strtol(rest + 1, &rest, 10);
    int side = number(rest + 1);
    long *order = calloc((size_t)inputs, sizeof *order);
    require(order != NULL, "calloc");
    for (long round = 0; round < rounds; round++) {
        for (long i = 0; i < inputs; i++) {
            long place = shuffled ? lrand48() % (i + 1) : i;
            order[i] = order[place];
            order[place] = i;
        }
        for (long i = 0; i < inputs; i++)
            product_of(side, (uint64_t)order[i] + 2);
    }
    free(order);
}

// Every other call differs from all others in its first element alone, where no probe looks. The
// rest come twice, far apart.
static void alike(const char *argument) {
    int calls = number(argument);
    float edited[WIDE_ELEMENTS], returning[WIDE_ELEMENTS], output[WIDE_ELEMENTS];
    fill(edited, WIDE_ELEMENTS, 2);
    for (int i = 0; i < calls; i++) {
        edited[0] = (float)i;
        fill(returning, WIDE_ELEMENTS, 3 + (uint64_t)(i % (calls / 2)));
        times_weights(WIDE, i % 2 ? edited : returning, output);
    }
}

static pthread_barrier_t turn;

static void *follow(void *rounds) {
    for (int i = 0; i < *(int *)rounds; i++) {
        pthread_barrier_wait(&turn);
        product_of(SIDE, (uint64_t)i + 2); // line: follower
        pthread_barrier_wait(&turn);
    }
    return NULL;
}

// One thread computes what the other has just computed.
static void turns(const char *argument) {
    int rounds = number(argument);
    pthread_t follower;
    pthread_barrier_init(&turn, NULL, 2);
    require(pthread_create(&follower, NULL, follow, &rounds) == 0, "pthread_create");
    for (int i = 0; i < rounds; i++) {
        product_of(SIDE, (uint64_t)i + 2);
        pthread_barrier_wait(&turn);
        pthread_barrier_wait(&turn);
    }
    pthread_join(follower, NULL);
}

// Two workers in turn, each with this many products, of which half are the other's too. The parent
// calls no BLAS, and lingers.
static void workers(const char *argument) {
    int count = number(argument);
    for (int worker = 0; worker < 2; worker++) {
        pid_t child = fork();
        if (child == 0) {
            for (int i = 0; i < count; i++)
                product_of(SIDE, 2 + (uint64_t)(i + worker * (count / 2)));
            _exit(0);
        }
        waitpid(child, NULL, 0);
    }
    outwait_buffering();
}

static void distinct(const char *argument) {
    for (int i = 0; i < number(argument); i++)
        product_of(SIDE, 2 + (uint64_t)i);
}

// NOLINTNEXTLINE(misc-no-recursion): it is the case under test
__attribute__((noinline)) static void descend(int depth) {
    if (depth > 0) {
        descend(depth - 1);
        descend(depth - 1);
    }
    product_of(SIDE, 2);
    __asm__ volatile("" ::: "memory");
}

static void recursion(const char *argument) {
    descend(number(argument));
}

__attribute__((noinline)) static void encode(const float *input) {
    float first[ELEMENTS], second[ELEMENTS], third[ELEMENTS];
    times_weights(SIDE, input, first);
    times_weights(SIDE, first, second);
    times_weights(SIDE, second, third);
}

static void encoder(const char *argument) {
    float input[ELEMENTS], output[ELEMENTS];
    fill(input, ELEMENTS, 2);
    for (int i = 0; i < number(argument); i++) {
        encode(input); // line: encoder
        float fresh[ELEMENTS];
        fill(fresh, ELEMENTS, 3 + (uint64_t)i);
        times_weights(SIDE, fresh, output);
    }
}

static void invariants(const char *argument) {
    float one[ELEMENTS], other[ELEMENTS], output[ELEMENTS];
    fill(one, ELEMENTS, 2);
    fill(other, ELEMENTS, 3);
    for (int i = 0; i < number(argument); i++) {
        times_weights(SIDE, one, output);   // line: one
        times_weights(SIDE, other, output); // line: other
    }
}

int main(int argc, char **argv) {
    static const struct scenario table[] = {
        {"epochs", epochs},   {"alike", alike},       {"turns", turns},
        {"workers", workers}, {"distinct", distinct}, {"recursion", recursion},
        {"encoder", encoder}, {NULL, NULL},
    };
    fill(weights, WIDE_ELEMENTS, 1);
    if (argc > 2 && strcmp(argv[1], "invariants") == 0) {
        invariants(argv[2]);
        return 0;
    }
    return run_scenario(table, argc, argv);
}
