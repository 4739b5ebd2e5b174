#include "miner/files/rows/coverage_rows.h"

#include "core/trace/detail.h"

/* Those of the released formats that list none. */
#define ROUTINES_1_0 "gemm|gemv|symm|hemm|syrk|herk|syr2k|her2k|trmm|trsm"
#define ROUTINES_1_1                                                                               \
    ROUTINES_1_0                                                                                   \
    "|symv|hemv|trmv|trsv|ger|gerc|getrf|getrs|gesv|getri|gecon|potrf|potrs|posv"                  \
    "|potri|pocon|sytrf|sytrs|sysv|hetrf|hetrs|hesv|trtrs|trtri|geqrf|geqp3|orgqr|ormqr"           \
    "|gels|gelsd|gelsy|qrdc2|qrls|syev|syevd|syevr|sygvd|geev|gees|gesvd|gesdd"

void read_coverage(Span detail, uint64_t minor_version, Coverage *coverage) {
    Span implied = span_of(minor_version == 0 ? ROUTINES_1_0 : ROUTINES_1_1);
    routine_list_intersect(&coverage->routines, detail_has(detail, "routines")
                                                    ? detail_value(detail, "routines")
                                                    : implied);
    /* Format 1.0 has no calls through a library's handle, and no distant repeats. */
    coverage->misses_calls |= minor_version == 0 || detail_has(detail, "misses_calls");
    coverage->misses_exits |= minor_version < 2 || detail_has(detail, "misses_exits");
}

void encode_coverage(const Coverage *coverage, Text *detail) {
    text_add(detail, coverage->misses_calls ? " misses_calls=1" : "");
    text_add(detail, coverage->misses_exits ? " misses_exits=1" : "");
    routine_list_encode(&coverage->routines, detail);
}
