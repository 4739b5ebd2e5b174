#include "shim/faster/faster.h"

#include "core/base/clock.h"
#include "shim/blas/reader.h"
#include "shim/cache/keys.h"
#include "shim/host/settings.h"

enum { MOST_WAYS = 4, LEAST_TIMED_FLOPS = 1 << 18, UNTIMED_CALL_NS = 60 };

/* In the order in which they are tried. */
static const FasterWay *const WAYS[FAMILY_COUNT][MOST_WAYS + 1] = {
    [FAMILY_GEMM] = {&way_sparse, &way_vector, &way_gram, &way_kernel},
    [FAMILY_GESV] = {&way_triangle},
    [FAMILY_GETRF] = {&way_triangle},
    [FAMILY_SYEV] = {&way_syevd},
    [FAMILY_GEEV] = {&way_syevd},
    [FAMILY_GESVD] = {&way_tall, &way_gesdd},
    [FAMILY_GESDD] = {&way_tall},
    [FAMILY_GELSD] = {&way_tall},
};

bool has_faster_ways(Spelling spelling, Dialect dialect) {
    bool is_lapack = traits_of(spelling_routine(spelling))->origin == ORIGIN_LAPACK;
    return spelling.family < FAMILY_COUNT && WAYS[spelling.family][0] &&
           (is_lapack ? spelling.convention == CONVENTION_FORTRAN && dialect.width != WIDTH_UNKNOWN
                      : spelling.convention != CONVENTION_CBLAS_BATCH);
}

/* False where the result overlaps a factor, as BLAS forbids and some programs get away with. */
static inline bool take_product(const Call *call, Product *product) {
    const Operand *out = &call->operands[ROLE_OUT];
    *product = (Product){matrix_of(&call->operands[ROLE_LHS]),
                         matrix_of(&call->operands[ROLE_RHS]),
                         matrix_of(out),
                         call->alpha,
                         call->beta,
                         NULL};
    if (is_complex(call->routine.precision)) {
        product->a.is_conjugated = is_among(call->flags.letters[0], "CR");
        product->b.is_conjugated = is_among(call->flags.letters[1], "CR");
    }
    if (product->c.row_step != 1) {
        *product = transposed_product(product);
    }
    return !operands_overlap(out, &call->operands[ROLE_LHS]) &&
           !operands_overlap(out, &call->operands[ROLE_RHS]);
}

static inline bool start_job(FasterCall *job, const Call *call, FasterLibrary *library) {
    job->call = call;
    job->library = library;
    job->is_forced = job->is_estimate = false;
    return !is_product(call->routine) || take_product(call, &job->product);
}

static void write_info(const FasterCall *job) {
    if (job->call->info) {
        memset((void *)job->call->info, 0, integer_size(job->dialect));
    }
}

/* The query leaves the best size in the work space, as the call must. With too little of that, the
 * call is the routine's to refuse. An invalid argument has been reported by the query itself. */
static bool has_enough_work(const FasterWay *way, const Request *request, bool *is_invalid) {
    const Call *call = request->call;
    write_info(&(FasterCall){call, .dialect = request->dialect});
    invoke_as_query((Callable){request->spelling, request->function}, request->arguments,
                    call->work[0].data);
    *is_invalid = load_integer(call->info, (Dialect){.width = WIDTH_32}) != 0;
    return !*is_invalid && (call->work[0].size >= way->least_work(call) ||
                            call->work[0].size >=
                                (int64_t)load_scalar(call->work[0].data, call->routine.precision));
}

static bool serve_and_verify(const FasterWay *way, FasterCall *job, const Request *request) {
    Attempt attempt = {.request = request};
    Verification verification;
    if (!verify_start(&verification, &attempt)) {
        return false;
    }
    attempt.is_served = way->serve(job);
    write_info(job);
    verify_finish(&verification, &attempt, attempt.is_served ? way->verify : NULL);
    float_flags_take();
    float_flags_raise(attempt.effects.flags);
    return attempt.is_served;
}

/* A way that gives up leaves no floating-point flag. */
__attribute__((noinline)) static FasterAnswer take_way(const FasterWay *way, FasterCall *job,
                                                       const Request *request) {
    if (float_traps_are_on()) {
        return (FasterAnswer){.service = SERVICE_UNSUITED};
    }
    int host_errno = errno;
    FloatFlags host_flags = float_flags_take();
    uint64_t start = job->call->flops >= LEAST_TIMED_FLOPS ? clock_ns() : 0;
    bool is_invalid = false;
    bool is_served =
        (!way->least_work || has_enough_work(way, request, &is_invalid)) &&
        (settings.cache.verifies ? serve_and_verify(way, job, request) : way->serve(job));
    if (is_served && !settings.cache.verifies) {
        write_info(job);
    } else if (!is_served) {
        float_flags_take();
    }
    float_flags_raise(host_flags);
    errno = host_errno;
    uint64_t ns = start ? clock_ns() - start : computing_ns(job->call->routine, job->call->flops);
    return (FasterAnswer){
        is_served || is_invalid, is_served ? way->service : SERVICE_UNSUITED,
        is_served && job->speedup > NO_GAIN ? ns * (job->speedup - NO_GAIN) / NO_GAIN : 0};
}

/* The kernel calls nothing and raises no flag that the routine would not, and may take less time
 * than those precautions. */
static inline FasterAnswer take_kernel(FasterCall *job) {
    uint64_t ns = UNTIMED_CALL_NS + computing_ns(job->call->routine, job->call->flops);
    return way_kernel.serve(job)
               ? (FasterAnswer){true, SERVICE_KERNEL, ns * (job->speedup - NO_GAIN) / NO_GAIN}
               : (FasterAnswer){.service = SERVICE_UNSUITED};
}

static inline FasterAnswer try_way(const FasterWay *way, FasterCall *job, const Request *request) {
    Level level = SERVICES[way->service].level;
    if ((level > settings.cache.level && !settings.cache.counts_reasons) ||
        !is_worth_taking(job, job->speedup = way->plan(job))) {
        return (FasterAnswer){0};
    }
    if (level > settings.cache.level) {
        return (FasterAnswer){.service = level == LEVEL_ROUNDING ? SERVICE_NEEDS_ROUNDING
                                                                 : SERVICE_NEEDS_EQUIVALENT};
    }
    return way == &way_kernel && !settings.cache.verifies ? take_kernel(job)
                                                          : take_way(way, job, request);
}

FasterAnswer faster_answer(const Request *request, FasterLibrary *library) {
    FasterCall job;
    FasterAnswer answer = {0};
    if (!start_job(&job, request->call, library)) {
        return answer;
    }
    job.dialect = request->dialect;
    job.is_forced = settings.cache.serves_all && settings.cache.level > LEVEL_SAME_BITS;
    const FasterWay *const *ways = WAYS[request->spelling.family];
    bool is_gemm = request->spelling.family == FAMILY_GEMM;
#pragma GCC unroll 4
    for (size_t i = 0; i < MOST_WAYS; i++) {
        /* As a constant, gemm's row lets its plans be inlined. */
        FasterAnswer own = is_gemm   ? try_way(WAYS[FAMILY_GEMM][i], &job, request)
                           : ways[i] ? try_way(ways[i], &job, request)
                                     : answer;
        if (own.is_answered) {
            return own;
        }
        answer.service = more_telling(answer.service, own.service);
    }
    return answer;
}

bool faster_suits(const Call *call, FasterLibrary *library) {
    FasterCall job;
    const FasterWay *const *way = WAYS[call->routine.family];
    bool is_sound = start_job(&job, call, library);
    while (is_sound && *way && !is_worth_taking(&job, (*way)->plan(&job))) {
        way++;
    }
    return is_sound && *way;
}

FasterEstimate faster_estimate(const Call *call, FasterLibrary *library, bool has_returned) {
    FasterCall job;
    bool is_sound = start_job(&job, call, library);
    job.is_estimate = true;
    for (const FasterWay *const *way = WAYS[call->routine.family]; is_sound && *way; way++) {
        Speedup speedup = (*way == &way_tall) == has_returned ? (*way)->plan(&job) : UNSUITED;
        if (speedup >= LEAST_SPEEDUP) {
            return (FasterEstimate){SERVICES[(*way)->service].level, speedup};
        }
    }
    return (FasterEstimate){0};
}
