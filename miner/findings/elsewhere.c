#include "miner/findings/elsewhere.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "core/trace/frame_names.h"
#include "miner/sampler/known_files.h"

#include <fnmatch.h>
#include <stdlib.h>

/* Less may be what the estimates of calls' times are off by. */
static const double LEAST_UNCOVERED = 0.2;

static bool fits_any(const char *name, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, name, 0) != 0) {
        patterns++;
    }
    return *patterns != NULL;
}

static bool is_blas_function(const char *function) {
    static const char *const inner[] = {"[sdcz]gem[mv]_*", "[sdcz]tr[ms]m_*", "[sdcz]sy[mr][vk]_*",
                                        "[sdcz]dot_k*",    "[sdcz]axpy_k*",   "[sdcz]la[a-z]*_",
                                        "mkl_blas_*",      "mkl_lapack_*",    "bli_*",
                                        "blas_thread_*",   "cblas_*",         NULL};
    char name[LONGEST_ROUTINE_NAME + 1] = "";
    size_t length = strlen(function);
    if (length > 1 && length <= sizeof name && function[length - 1] == '_') {
        memcpy(name, function, length - 1);
    }
    Routine routine;
    return routine_parse(name, &routine) || fits_any(function, inner);
}

static CodeKind kind_of_code(const SampledCode *code, const Mining *mining) {
    static const char *const own[] = {"libopscope_shim", "libdw-", "libelf-", NULL};
    static const char *const onednn[] = {"libdnnl", "libmkldnn", "libonednn", NULL};
    const char *function = code->function;
    bool is_yielding =
        mining->surroundings.load.pool_threads > 1 && strstr(function, "sched_yield");
    if (is_blas_file(code->library) || is_yielding) {
        return CODE_BLAS;
    }
    if (is_blas_function(function)) {
        return string_set_has(&mining->libraries, code->library) ? CODE_BLAS : CODE_STATIC_BLAS;
    }
    if (file_starts_with_any(code->library, onednn) || strstr(function, "dnnl")) {
        return CODE_ONEDNN;
    }
    if (starts_with(base_name(code->library), "libfftw") || starts_with(function, "fftw")) {
        return CODE_FFTW;
    }
    if (strcmp(code->library, GENERATED_CODE) == 0) {
        return CODE_GENERATED;
    }
    return file_starts_with_any(code->library, own) ? CODE_OPSCOPE : CODE_OTHER;
}

/* Short calls of these are not recorded. */
static bool is_level_1(const char *function) {
    static const char *const names[] = {"*dot*",  "*axpy*", "*[sdcz]copy*", "*scal*", "*nrm2*",
                                        "*swap*", "*rot*",  "*amax*",       "*asum*", NULL};
    return fits_any(function, names);
}

static void scale(Elsewhere *place, double factor) {
    place->share *= factor;
    place->loop_share *= factor;
}

/* Samples in BLAS are mostly of recorded calls. What they have beyond those goes to level 1 as far
 * as that reaches, and else to each library as a whole. */
static void leave_out_recorded(Findings *findings) {
    Elsewhere *end = findings->elsewhere + findings->elsewhere_count;
    double shares[2] = {0}; /* by whether they are of level 1 */
    for (const Elsewhere *place = findings->elsewhere; place < end; place++) {
        shares[is_level_1(place->function)] += place->kind == CODE_BLAS ? place->share : 0;
    }
    double surplus = fmax(0, shares[0] + shares[1] - findings->program.seen_share);
    double kept[2] = {ratio(fmax(0, surplus - shares[1]), shares[0]), share_of(surplus, shares[1])};
    Map wholes = {0};
    for (Elsewhere *place = findings->elsewhere; place < end; place++) {
        if (place->kind != CODE_BLAS) {
            continue;
        }
        bool is_named = is_level_1(place->function);
        scale(place, kept[is_named]);
        MapEntry *whole =
            is_named ? NULL
                     : map_entry(&wholes, nonzero(fingerprint_bytes(0, span_of(place->library))));
        if (whole && whole->pointer) {
            ((Elsewhere *)whole->pointer)->share += place->share;
            place->share = 0;
        } else if (whole) {
            *place = (Elsewhere){place->library, "", CODE_BLAS, place->share, 0};
            whole->pointer = place;
        }
    }
    map_free(&wholes);
}

static int by_place(const void *left, const void *right) {
    const Elsewhere *a = left;
    const Elsewhere *b = right;
    int order = FALLING(a->share, b->share);
    order = order ? order : strcmp(a->library, b->library);
    return order ? order : strcmp(a->function, b->function);
}

void rank_elsewhere(Findings *findings) {
    const Mining *mining = findings->mining;
    const Map *code = &mining->profile.code;
    Elsewhere *places = findings->elsewhere = allocate(code->count, sizeof(Elsewhere));
    double span_ns = mining->elapsed.span_ns;
    for (MapEntry *entry = NULL; (entry = map_next(code, entry));) {
        const SampledCode *own = entry->pointer;
        places[findings->elsewhere_count++] =
            (Elsewhere){own->library, own->function, kind_of_code(own, mining),
                        ratio(own->ns, span_ns), ratio(own->loop_ns, span_ns)};
    }
    qsort(places, findings->elsewhere_count, sizeof *places, by_place);
    leave_out_recorded(findings);
    double sum = 0;
    for (size_t i = 0; i < findings->elsewhere_count; i++) {
        sum += places[i].share;
    }
    double rest = 1 - findings->program.seen_share;
    for (size_t i = 0; i < findings->elsewhere_count; i++) {
        scale(&places[i], share_of(rest, sum));
    }
    findings->program.waiting_share = fmax(0, rest - sum);
    qsort(places, findings->elsewhere_count, sizeof *places, by_place);
    while (findings->elsewhere_count > 0 && places[findings->elsewhere_count - 1].share == 0) {
        findings->elsewhere_count--;
    }
}

/* Without lines, all the calls of one function are one place. */
static uint64_t place_key(const Frame *frame) {
    if (frame && frame->offset > 0 && frame->function[0]) {
        return fingerprint_bytes(0, span_of(frame->function));
    }
    return frame ? line_key_of(frame) : 0;
}

static int by_stretch(const void *left, const void *right) {
    const Stretch *a = left;
    const Stretch *b = right;
    int order = FALLING(a->share, b->share);
    order = order ? order : RISING(place_key(a->after), place_key(b->after));
    return order ? order : RISING(place_key(a->before), place_key(b->before));
}

/* A site that has no calls may be one whose first never returned. */
static const Frame *frame_of(const Findings *findings, const Edits *edits, const Site *site) {
    if (site && !finding_of(findings, site)) {
        return stack_headline_frame(&site->stack);
    }
    return site ? line_of(edits, site).frame : NULL;
}

void rank_stretches(Findings *findings, const Edits *edits) {
    const Mining *mining = findings->mining;
    Stretch *stretches = findings->stretches =
        allocate(mining->interludes.count + 1, sizeof(Stretch));
    Map places = {0};
    double sum_ns = 0;
    for (MapEntry *entry = NULL; (entry = map_next(&mining->interludes, entry));) {
        const SiteInterlude *time = entry->pointer;
        Stretch own = {frame_of(findings, edits, time->after),
                       frame_of(findings, edits, time->before), false, 0};
        own.is_one_line = place_key(own.after) == place_key(own.before);
        MapEntry *place =
            map_entry(&places, nonzero(mix(place_key(own.after), place_key(own.before))));
        if (!place->pointer) {
            place->pointer = &stretches[findings->stretch_count];
            stretches[findings->stretch_count++] = own;
        }
        ((Stretch *)place->pointer)->share += time->ns;
        sum_ns += time->ns;
    }
    map_free(&places);
    /* Threads that run at once share the rest of the run. */
    double per_ns =
        fmin(ratio(1, mining->elapsed.span_ns), ratio(1 - findings->program.seen_share, sum_ns));
    for (size_t i = 0; i < findings->stretch_count; i++) {
        stretches[i].share *= per_ns;
    }
    double uncovered = 1 - findings->program.seen_share - per_ns * sum_ns;
    if (findings->stretch_count > 0 && uncovered >= LEAST_UNCOVERED) {
        stretches[findings->stretch_count++] = (Stretch){.share = uncovered};
    }
    qsort(stretches, findings->stretch_count, sizeof *stretches, by_stretch);
}
