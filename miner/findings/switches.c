#include "miner/findings/switches.h"

#define ONLY(id) (UINT64_C(1) << KIND_##id)
#define REPEATS (ONLY(INVARIANT) | ONLY(RECURRING) | ONLY(DUPLICATE) | ONLY(ACROSS))
#define OLD_ROWS (ONLY(GROWING) | ONLY(OVERLAP))

#define DRAW_AT_ONCE(option)                                                                       \
    "Draw all of the samples in one call, with " option " and a mean of zero, and add each one's " \
    "mean later. That factors the covariance once. A seeded run may then draw other numbers."

/* The first that fits applies. */
/* clang-format off */
static const struct {
    const char *file;     /* part of a frame's path; NULL for a function that has no frame */
    const char *function; /* part of its name; NULL for any */
    uint64_t kinds;
    LibrarySwitch option;
} SWITCHES[] = {
    {"/sklearn/pipeline.py", "_fit_transform_one", REPEATS,
     {"Pipeline(memory=\"cache\") keeps fitted transformers between fits.", CHANGES_NOTHING}},
    {"/sklearn/linear_model/_ridge.py", NULL, REPEATS,
     {"RidgeCV and RidgeClassifierCV try every alpha on one decomposition. They leave out one "
      "sample at a time, and so may pick another alpha.", CHANGES_EQUIVALENT}},
    {"/sklearn/neighbors/", NULL, REPEATS,
     {"KNeighborsTransformer in a Pipeline(memory=\"cache\") finds the neighbours once, for an "
      "estimator with metric=\"precomputed\".", CHANGES_ROUNDING}},
    {"/scipy/stats/_multivariate.py", "__init__", REPEATS,
     {"A frozen distribution, such as multivariate_normal(cov=cov), factors its matrix once.",
      CHANGES_NOTHING}},
    {"/sparse/linalg/", "spsolve", REPEATS,
     {"If the matrix is the same each time, factor it once with splu, and call that one's solve.",
      CHANGES_ROUNDING}},
    {NULL, "multivariate_normal(", REPEATS, {DRAW_AT_ONCE("size=N"), CHANGES_EQUIVALENT}},
    {"", "MASS::mvrnorm", REPEATS, {DRAW_AT_ONCE("n = N"), CHANGES_EQUIVALENT}},
    {"/sentence_transformers/", NULL, REPEATS | OLD_ROWS | ONLY(DUPLICATE_ROWS),
     {"If texts recur, encode list(dict.fromkeys(texts)) and look each one up.", CHANGES_ROUNDING}},
    {"/transformers/generation/", "prepare_encoder", REPEATS,
     {"Run the encoder once, and pass its result as encoder_outputs.", CHANGES_NOTHING}},
    {"/transformers/generation/", NULL, ONLY(GROWING), {"Pass use_cache=True.", CHANGES_ROUNDING}},
    {"/transformers/generation/", NULL, ONLY(OVERLAP),
     {"For a prompt that several calls share, pass its past_key_values.", CHANGES_ROUNDING}},
    {"/transformers/models/", NULL, ONLY(GROWING),
     {"Pass use_cache=True, and hand each call the past_key_values of the one before.",
      CHANGES_ROUNDING}},
};
/* clang-format on */

const LibrarySwitch *library_switch(const Stack *stack, const char *line, KindId kind) {
    for (size_t i = 0; i < sizeof SWITCHES / sizeof *SWITCHES; i++) {
        const char *file = SWITCHES[i].file;
        const char *function = SWITCHES[i].function ? SWITCHES[i].function : "";
        for (size_t depth = 0; SWITCHES[i].kinds >> kind & 1 && depth < stack->count; depth++) {
            const Frame *frame = &stack->frames[depth];
            if (file ? strstr(frame->file, file) && strstr(frame->function, function)
                     : strstr(line, function) != NULL) {
                return &SWITCHES[i].option;
            }
        }
    }
    return NULL;
}
