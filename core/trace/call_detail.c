#include "core/trace/call_detail.h"

#include "core/trace/detail.h"
#include "core/trace/trace.h"

void call_detail_encode(const CallDetail *detail, Text *pairs) {
    detail_add_number(pairs, "bytes", detail->result_bytes);
    if (detail->factorization) {
        detail_add_number(pairs, "factors", detail->factorization);
        detail_add_number(pairs, "factoring", detail->factoring_flops);
    }
}

bool call_detail_decode(Span pairs, CallDetail *detail, Error *error) {
    Span key;
    Span value;
    bool read = true;
    while (read && detail_next(&pairs, &key, &value)) {
        if (span_is(key, "bytes")) {
            read = trace_parse_number(value, "bytes", &detail->result_bytes, error);
        } else if (span_is(key, "factors")) {
            read = trace_parse_number(value, "factors", &detail->factorization, error);
        } else if (span_is(key, "factoring")) {
            read = trace_parse_number(value, "factoring", &detail->factoring_flops, error);
        }
    }
    return read;
}
