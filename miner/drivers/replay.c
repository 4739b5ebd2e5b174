/* A serving workload: a small MLP, on inputs that come back or that drift. */
#include "core/base/opscope.h"
#include "miner/cli/options.h"
#include "miner/drivers/driver.h"
#include "miner/drivers/matrix.h"

#include <math.h>

static const char USAGE[] = "[STEPS] [POOL] [OUT.csv]";
static const char ABOUT[] =
    "Records a four-layer MLP that serves STEPS inputs (default 20), and prints its ranking. "
    "Inputs come from a pool of POOL (default 4), or from a random walk if POOL is 0. "
    "The trace is opscope_replay.csv by default.";

enum { ROWS = 32, LAYERS = 4, WEIGHT_SEED = 1, STEP_SEED = 2, FIRST_INPUT_SEED = 3 };

static const int WIDTHS[LAYERS + 1] = {64, 128, 64, 512, 64};
static const char *const LABELS[LAYERS] = {"layer0", "layer1", "layer2", "layer3"};
static const float WALK_STEP = 0.03F;

static uint64_t forward(const Matrix weights[LAYERS], Matrix input, uint64_t checksum) {
    Matrix activations = input;
    for (int layer = 0; layer < LAYERS; layer++) {
        opscope_label(LABELS[layer]);
        Matrix next = multiply(activations, weights[layer], &checksum);
        matrix_relu(next);
        if (layer > 0) {
            matrix_free(activations);
        }
        activations = next;
    }
    matrix_free(activations);
    return checksum;
}

/* A member of the pool is made from its number, so a pool of any size takes no memory. */
static Matrix pool_member(uint64_t number) {
    return matrix_normal(ROWS, WIDTHS[0], 1, &(Random){FIRST_INPUT_SEED + number});
}

static uint64_t serve(uint64_t steps, uint64_t pool) {
    Random random = {WEIGHT_SEED};
    Matrix weights[LAYERS];
    for (int layer = 0; layer < LAYERS; layer++) {
        float deviation = sqrtf(2.0F / (float)WIDTHS[layer]);
        weights[layer] = matrix_normal(WIDTHS[layer], WIDTHS[layer + 1], deviation, &random);
    }
    random = (Random){STEP_SEED};
    Matrix input = pool_member(0);
    uint64_t checksum = 0;
    for (uint64_t step = 0; step < steps; step++) {
        if (pool == 0) {
            matrix_absorb(input, matrix_normal(ROWS, WIDTHS[0], WALK_STEP, &random));
        } else {
            /* Each member comes once before any is drawn again, so the repeats are known. */
            matrix_free(input);
            input = pool_member(step < pool ? step : random_below(&random, pool));
        }
        checksum = forward(weights, input, checksum);
    }
    matrix_free(input);
    for (int layer = 0; layer < LAYERS; layer++) {
        matrix_free(weights[layer]);
    }
    return checksum;
}

int main(int argc, char **argv) {
    DriverArguments arguments = driver_arguments(argc, argv, 3, USAGE, ABOUT);
    uint64_t steps = parse_count("STEPS", driver_operand(&arguments, 0, "20"), 1);
    uint64_t pool = parse_count("POOL", driver_operand(&arguments, 1, "4"), 0);
    if (arguments.workload_only) {
        return driver_print_checksum(serve(steps, pool));
    }
    return driver_record(&arguments,
                         &(Recording){.trace = driver_operand(&arguments, 2, "opscope_replay.csv"),
                                      .topics = {TOPIC_REUSE},
                                      .topic_count = 1});
}
