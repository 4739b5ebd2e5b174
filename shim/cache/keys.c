#include "shim/cache/keys.h"

#include "core/content/fingerprint.h"

enum { OF_CALL, OF_FACTORS, OF_FIXED_FACTOR };
enum { MOST_WORDS = 32 + MOST_OPERANDS * (8 + MOST_OPERANDS) };

typedef struct {
    size_t count;
    uint64_t items[MOST_WORDS];
} Words;

static void add(Words *words, uint64_t word) {
    words->items[words->count++] = word;
}

static void add_digest(Words *words, WideDigest digest) {
    add(words, digest.low);
    add(words, digest.high);
}

static void find_range(const Operand *operand, uintptr_t range[2]) {
    uintptr_t first = (uintptr_t)operand->data;
    uintptr_t last = (uintptr_t)operand_line(operand, operand->lines - 1);
    range[0] = first < last ? first : last;
    range[1] = (first < last ? last : first) + operand->length * element_size(operand->precision);
}

bool operands_overlap(const Operand *a, const Operand *b) {
    if (a->lines == 0 || b->lines == 0) {
        return false;
    }
    uintptr_t ranges[2][2];
    find_range(a, ranges[0]);
    find_range(b, ranges[1]);
    return ranges[0][0] < ranges[1][1] && ranges[1][0] < ranges[0][1];
}

/* LAPACKE's high level scans input arrays for NaN, beyond what the routine reads. */
static bool scans_inputs(const Attempt *attempt) {
    return attempt->request->spelling.convention == CONVENTION_LAPACKE;
}

/* What a call may or may not overwrite comes out as it went in. A spoiled lhs is hashed as that. */
static bool may_show_through(const Operand *operands, size_t index) {
    return operands[index].access == ACCESS_WORK && operands[index].lines > 0 &&
           operands[index].data != operands[ROLE_LHS].data;
}

static bool is_input(const Attempt *attempt, size_t index, size_t left_out) {
    const Operand *operands = attempt->request->call->operands;
    bool is_scanned = false;
    for (Role role = 0; role < FACTOR_COUNT && scans_inputs(attempt); role++) {
        is_scanned |= role != left_out && operands[role].lines > 0 &&
                      operands[role].data == operands[index].data;
    }
    return index != left_out && (is_scanned || operands[index].access & ACCESS_READ ||
                                 may_show_through(operands, index));
}

/* A Hermitian diagonal's imaginary parts stay in the output of a factorization that fails. */
static Operand hashed_view(const Attempt *attempt, size_t index) {
    Operand view = attempt->request->call->operands[index];
    view.fill = view.fill == FILL_HERMITIAN ? FILL_SYMMETRIC : view.fill;
    view.part = scans_inputs(attempt) ? PART_WHOLE : view.part;
    return view;
}

static bool same_bytes(const Operand *a, const Operand *b) {
    return a->data == b->data && a->lines == b->lines && a->length == b->length &&
           a->stride == b->stride && a->precision == b->precision && a->part == b->part &&
           (a->part == PART_WHOLE || a->fill == b->fill);
}

static WideDigest digest_of(Attempt *attempt, size_t index) {
    Operand view = hashed_view(attempt, index);
    for (size_t other = 0; other <= index; other++) {
        Operand other_view = hashed_view(attempt, other);
        if (attempt->is_hashed[other] && same_bytes(&view, &other_view)) {
            return attempt->digests[other];
        }
    }
    attempt->is_hashed[index] = true;
    return attempt->digests[index] = attempt->request->vectors->wide_hash(&view);
}

/* SSE kernels treat the elements before a 16-byte boundary apart. */
static uint64_t alignment_of(const Attempt *attempt, const void *address) {
    return (uintptr_t)address % (attempt->library->provenance.minds_alignment ? 64 : 16);
}

static void start_key(const Attempt *attempt, uint64_t kind, Words *words) {
    const Call *call = attempt->request->call;
    uint64_t flags;
    memcpy(&flags, &call->flags, sizeof flags);
    words->count = 0;
    add(words, kind);
    add_digest(words, attempt->conditions);
    add(words, routine_number(call->routine));
    add(words, attempt->request->spelling.convention);
    add(words, attempt->request->dialect.width);
    add(words, flags);
    add(words, call->alpha.bits[0]);
    add(words, call->alpha.bits[1]);
}

/* Where operands share memory, the result can depend on how. */
static void add_layout(const Attempt *attempt, size_t index, Words *words) {
    const Operand *operands = attempt->request->call->operands;
    const Operand *operand = &operands[index];
    add(words, operand->lines);
    add(words, operand->length);
    add(words, (uint64_t)operand->stride);
    add(words, operand->lines * operand->length > 1 ? alignment_of(attempt, operand->data) : 0);
    for (const Operand *other = operands; other < operand; other++) {
        bool overlaps = operands_overlap(operand, other);
        add(words, overlaps ? ((uintptr_t)operand->data - (uintptr_t)other->data) << 1 | 1 : 0);
    }
}

static WideDigest key_without(Attempt *attempt, uint64_t kind, size_t left_out) {
    const Call *call = attempt->request->call;
    Words words;
    start_key(attempt, kind, &words);
    add(&words, call->beta.bits[0]);
    add(&words, call->beta.bits[1]);
    add(&words, call->shape.m);
    add(&words, call->shape.k);
    add(&words, call->shape.n);
    for (size_t i = 0; i < call->setting_count; i++) {
        add(&words, call->settings[i]);
    }
    for (size_t i = 0; i < call->work_count; i++) {
        add(&words, (uint64_t)call->work[i].size);
        add(&words, alignment_of(attempt, call->work[i].data));
    }
    for (size_t i = 0; i < call->operand_count; i++) {
        add_layout(attempt, i, &words);
        if (is_input(attempt, i, left_out)) {
            add_digest(&words, digest_of(attempt, i));
        }
    }
    return wide_digest_of(words.items, words.count * sizeof *words.items);
}

WideDigest key_of_call(Attempt *attempt) {
    return key_without(attempt, OF_CALL, MOST_OPERANDS);
}

WideDigest key_of_factors(Attempt *attempt) {
    return key_without(attempt, OF_FACTORS, ROLE_RHS);
}

WideDigest key_of_fixed_factor(Attempt *attempt, Role fixed) {
    const Operand *factor = &attempt->request->call->operands[fixed];
    Words words;
    start_key(attempt, OF_FIXED_FACTOR, &words);
    add(&words, fixed);
    add(&words, operand_rows(factor));
    add(&words, operand_columns(factor));
    add_digest(&words, digest_of(attempt, fixed));
    return wide_digest_of(words.items, words.count * sizeof *words.items);
}

WideDigest key_of_line(WideDigest fixed_factor, WideDigest line) {
    const WideDigest both[] = {fixed_factor, line};
    return wide_digest_of(both, sizeof both);
}
