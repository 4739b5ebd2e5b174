#include "miner/findings/switches.h"

#define ONLY(id) (UINT64_C(1) << KIND_##id)
#define REPEATS (ONLY(INVARIANT) | ONLY(RECURRING) | ONLY(DUPLICATE) | ONLY(ACROSS))
#define OLD_ROWS (ONLY(GROWING) | ONLY(OVERLAP))

/* The first that fits applies. */
static const struct {
    const char *file;     /* part of a frame's path; NULL for a function that has no frame */
    const char *function; /* part of its name; NULL for any */
    uint64_t kinds;
    const char *sentence;
} SWITCHES[] = {
    {"/sklearn/pipeline.py", "_fit_transform_one", REPEATS,
     "Pipeline(memory=\"cache\") keeps fitted transformers between fits."},
    {"/sklearn/linear_model/_ridge.py", NULL, REPEATS,
     "RidgeCV and RidgeClassifierCV try every alpha on one decomposition."},
    {"/sklearn/neighbors/", NULL, REPEATS,
     "KNeighborsTransformer in a Pipeline(memory=\"cache\") finds the neighbours once, for an "
     "estimator with metric=\"precomputed\"."},
    {"/scipy/stats/_multivariate.py", "__init__", REPEATS,
     "A frozen distribution, such as multivariate_normal(cov=cov), factors its matrix once."},
    {NULL, "multivariate_normal(", REPEATS,
     "Draw all of the samples in one call, with size=N, which factors the covariance once."},
    {"", "MASS::mvrnorm", REPEATS,
     "Draw all of the samples in one call, with n = N, which factors the covariance once."},
    {"/sentence_transformers/", NULL, REPEATS | OLD_ROWS | ONLY(DUPLICATE_ROWS),
     "If texts recur, encode list(dict.fromkeys(texts)) and look each one up."},
    {"/transformers/generation/", "prepare_encoder", REPEATS,
     "Run the encoder once, and pass its result as encoder_outputs."},
    {"/transformers/generation/", NULL, ONLY(GROWING), "Pass use_cache=True."},
    {"/transformers/generation/", NULL, ONLY(OVERLAP),
     "For a prompt that several calls share, pass its past_key_values."},
    {"/transformers/models/", NULL, ONLY(GROWING),
     "Pass use_cache=True, and hand each call the past_key_values of the one before."},
};

const char *library_switch(const Stack *stack, const char *line, KindId kind) {
    for (size_t i = 0; i < sizeof SWITCHES / sizeof *SWITCHES; i++) {
        const char *file = SWITCHES[i].file;
        const char *function = SWITCHES[i].function ? SWITCHES[i].function : "";
        for (size_t depth = 0; SWITCHES[i].kinds >> kind & 1 && depth < stack->count; depth++) {
            const Frame *frame = &stack->frames[depth];
            if (file ? strstr(frame->file, file) && strstr(frame->function, function)
                     : strstr(line, function) != NULL) {
                return SWITCHES[i].sentence;
            }
        }
    }
    return NULL;
}
