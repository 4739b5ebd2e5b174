/* gesvd with vectors, by gesdd, which divides and conquers. */
#include "core/call/region.h"
#include "shim/faster/host_routines.h"
#include "shim/faster/outputs_of.h"
#include "shim/faster/standards.h"

#include <stdlib.h>

enum { LEAST_SIDE = 48, LARGE_SIDE = 200, MOST_ELONGATION = 4 };

/* gesdd finds the vectors of both sides. Of an elongated matrix, most time goes to its QR. */
static Speedup plan_gesdd(const FasterCall *job) {
    Shape shape = job->call->shape;
    int64_t shorter = least((int64_t)shape.m, (int64_t)shape.k);
    int64_t longer = most((int64_t)shape.m, (int64_t)shape.k);
    const char *jobs = job->call->flags.letters;
    if (shorter < 2 || longer > MOST_ORDER || (jobs[0] == 'N' && jobs[1] == 'N')) {
        return UNSUITED;
    }
    Matrix a = matrix_of(&job->call->operands[ROLE_LHS]);
    if (longer > MOST_ELONGATION * shorter || shorter < LEAST_SIDE ||
        !has_ordinary_columns(a, 'A') || !has_ordinary_columns(transpose(a), 'A')) {
        return NO_GAIN;
    }
    if (jobs[0] == 'N' || jobs[1] == 'N') {
        return shorter >= LARGE_SIDE && longer <= 2 * shorter ? 130 : NO_GAIN;
    }
    return shorter >= LARGE_SIDE ? 200 : 125;
}

/* It works on copies, so that the routine can take over where this does not converge. */
static bool serve_gesdd(FasterCall *job) {
    const Call *call = job->call;
    SingularOutputs outputs = singular_outputs_of(call);
    Matrix a = matrix_of(&call->operands[ROLE_LHS]);
    if (!matrix_is_finite(job, a)) {
        return false;
    }
    bool is_full = a.rows != a.columns && outputs.jobs[a.rows < a.columns] == 'A';
    int64_t side = least(a.rows, a.columns);
    Matrix copy = matrix_clone(a);
    Matrix found[] = {matrix_new(a.rows, is_full ? a.rows : side, a.precision),
                      matrix_new(is_full ? a.columns : side, a.columns, a.precision)};
    bool is_served = copy.data && found[0].data && found[1].data &&
                     host_gesdd(job, is_full ? 'A' : 'S', copy,
                                (void *)call->operands[ROLE_OUT].data, found[0], found[1]);
    /* Callers tell by a changed matrix that it was not copied for them. */
    if (is_served) {
        matrix_copy(a, copy);
    }
    for (size_t i = 0; i < 2; i++) {
        if (is_served && outputs.vectors[i].lines > 0) {
            matrix_copy(matrix_of(&outputs.vectors[i]), found[i]);
        }
        free(found[i].data);
    }
    free(copy.data);
    return is_served;
}

const FasterWay way_gesdd = {SERVICE_GESDD, plan_gesdd, serve_gesdd, least_svd_work, verify_svd};
