/* One forward pass of a small network, whose layers show as motifs. */
#include "miner/cli/options.h"
#include "miner/drivers/driver.h"
#include "miner/drivers/matrix.h"

#include <cblas.h>
#include <math.h>

static const char USAGE[] = "mlp|transformer|moe [LAYERS] [OUT.csv]";
static const char ABOUT[] =
    "Records one forward pass of 16 tokens through LAYERS layers (default 6) of width 64, and "
    "prints its shapes and motifs. The trace is opscope_demo.csv by default.";

enum { TOKENS = 16, WIDTH = 64, EXPERTS = 8, CHOSEN_EXPERTS = 2, SEED = 1 };

typedef struct {
    Matrix tokens;
    Random random;
    float residual_gain; /* keeps a deep network's values in range */
    uint64_t checksum;
} Pass;

static Matrix draw_weights(Pass *pass, int columns, float gain) {
    return matrix_normal(WIDTH, columns, gain / sqrtf(WIDTH), &pass->random);
}

/* Through weights of its own, which one pass needs only once. */
static Matrix project(Pass *pass, Matrix input, int columns, float gain) {
    Matrix weights = draw_weights(pass, columns, gain);
    Matrix out = multiply(input, weights, &pass->checksum);
    matrix_free(weights);
    return out;
}

static void softmax_rows(Matrix matrix) {
    for (int row = 0; row < matrix.rows; row++) {
        float *values = matrix_row(matrix, row);
        float highest = -INFINITY;
        float sum = 0;
        for (int i = 0; i < matrix.columns; i++) {
            highest = fmaxf(highest, values[i]);
        }
        for (int i = 0; i < matrix.columns; i++) {
            values[i] = expf(values[i] - highest);
            sum += values[i];
        }
        for (int i = 0; i < matrix.columns; i++) {
            values[i] /= sum;
        }
    }
}

static void mlp_layer(Pass *pass) {
    Matrix hidden = project(pass, pass->tokens, WIDTH, pass->residual_gain);
    Matrix bias = matrix_normal(1, WIDTH, pass->residual_gain / 10, &pass->random);
    for (size_t i = 0; i < matrix_size(hidden); i++) {
        hidden.values[i] += bias.values[i % WIDTH];
    }
    matrix_free(bias);
    matrix_relu(hidden);
    matrix_absorb(pass->tokens, hidden);
}

static void attend(Pass *pass) {
    Matrix queries = project(pass, pass->tokens, WIDTH, 1);
    Matrix keys = project(pass, pass->tokens, WIDTH, 1);
    Matrix values = project(pass, pass->tokens, WIDTH, 1);
    Matrix scores = matrix_zeros(TOKENS, TOKENS);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, TOKENS, TOKENS, WIDTH, 1 / sqrtf(WIDTH),
                queries.values, WIDTH, keys.values, WIDTH, 0, scores.values, TOKENS);
    pass->checksum = matrix_checksum(pass->checksum, scores);
    softmax_rows(scores);
    Matrix mixed = multiply(scores, values, &pass->checksum);
    matrix_absorb(pass->tokens, project(pass, mixed, WIDTH, pass->residual_gain));
    matrix_free(queries);
    matrix_free(keys);
    matrix_free(values);
    matrix_free(scores);
    matrix_free(mixed);
}

static void transformer_layer(Pass *pass) {
    attend(pass);
    Matrix hidden = project(pass, pass->tokens, WIDTH, 1);
    for (size_t i = 0; i < matrix_size(hidden); i++) {
        hidden.values[i] /= 1 + expf(-hidden.values[i]); /* SiLU */
    }
    matrix_absorb(pass->tokens, project(pass, hidden, WIDTH, pass->residual_gain));
    matrix_free(hidden);
}

/* Adds the token's best experts to it, in proportion to their gates. Spoils the gates. */
static void route(Pass *pass, Matrix token, float *gates, const Matrix experts[EXPERTS]) {
    Matrix sum = matrix_zeros(1, WIDTH);
    float total = 0;
    for (int choice = 0; choice < CHOSEN_EXPERTS; choice++) {
        int best = 0;
        for (int expert = 1; expert < EXPERTS; expert++) {
            best = gates[expert] > gates[best] ? expert : best;
        }
        Matrix answer = multiply(token, experts[best], &pass->checksum);
        for (int i = 0; i < WIDTH; i++) {
            answer.values[i] *= gates[best];
        }
        matrix_absorb(sum, answer);
        total += gates[best];
        gates[best] = -1;
    }
    for (int i = 0; i < WIDTH; i++) {
        sum.values[i] /= total;
    }
    matrix_absorb(token, sum);
}

static void moe_layer(Pass *pass) {
    attend(pass);
    Matrix gates = project(pass, pass->tokens, EXPERTS, 1);
    softmax_rows(gates);
    Matrix experts[EXPERTS];
    for (int expert = 0; expert < EXPERTS; expert++) {
        experts[expert] = draw_weights(pass, WIDTH, pass->residual_gain);
    }
    for (int row = 0; row < TOKENS; row++) {
        route(pass, (Matrix){1, WIDTH, matrix_row(pass->tokens, row)}, matrix_row(gates, row),
              experts);
    }
    for (int expert = 0; expert < EXPERTS; expert++) {
        matrix_free(experts[expert]);
    }
    matrix_free(gates);
}

static uint64_t forward(void (*layer)(Pass *), uint64_t layers) {
    Pass pass = {.random = {SEED}, .residual_gain = 1 / sqrtf(2 * (float)layers)};
    pass.tokens = matrix_normal(TOKENS, WIDTH, 1, &pass.random);
    for (uint64_t i = 0; i < layers; i++) {
        layer(&pass);
    }
    uint64_t checksum = matrix_checksum(pass.checksum, pass.tokens);
    matrix_free(pass.tokens);
    return checksum;
}

int main(int argc, char **argv) {
    static const char *const kinds[] = {"mlp", "transformer", "moe", NULL};
    static void (*const layer_of[])(Pass *) = {mlp_layer, transformer_layer, moe_layer};
    DriverArguments arguments = driver_arguments(argc, argv, 3, USAGE, ABOUT);
    if (arguments.count == 0) {
        usage_error("name the kind of network: mlp, transformer or moe");
    }
    size_t kind = parse_choice("KIND", arguments.operands[0], kinds);
    uint64_t layers = parse_count("LAYERS", driver_operand(&arguments, 1, "6"), 1);
    if (arguments.workload_only) {
        return driver_print_checksum(forward(layer_of[kind], layers));
    }
    return driver_record(&arguments,
                         &(Recording){.trace = driver_operand(&arguments, 2, "opscope_demo.csv"),
                                      .topics = {TOPIC_SHAPES, TOPIC_MOTIFS},
                                      .topic_count = 2});
}
