#include "miner/compare/npy_arrays.h"

#include "miner/base/memory.h"

#include <stdlib.h>

static const char MAGIC[] = "\x93NUMPY";
enum { VERSION_AT = sizeof MAGIC - 1, LENGTH_AT = VERSION_AT + 2 };

/* One array of a file, which may hold several. */
typedef struct {
    size_t header_bytes, data_bytes;
    size_t element_bytes;
    size_t scalar_bytes; /* 0 for anything but floats and doubles, real or complex */
    bool is_big_endian;
} Array;

bool is_npy(Span bytes) {
    return bytes.length >= LENGTH_AT + 4 && memcmp(bytes.data, MAGIC, VERSION_AT) == 0;
}

static uint64_t unsigned_at(const char *bytes, size_t count, bool is_big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++) {
        value = value << 8 | (unsigned char)bytes[is_big_endian ? i : count - 1 - i];
    }
    return value;
}

static void read_header(const char *header, size_t most_bytes, Array *array) {
    const char *type = strstr(header, "'descr': '");
    const char *shape = strstr(header, "'shape': (");
    type = type ? type + strlen("'descr': '") : "";
    if (!shape || !type[0] || !type[1] || !strchr("fcbiu", type[1])) {
        return;
    }
    size_t size = strtoul(type + 2, NULL, 10);
    double bytes = (double)size;
    for (char *end, *at = strchr(shape, '('); *at && *at != ')'; at = end) {
        double extent = (double)strtoull(at + 1, &end, 10);
        bytes *= end > at + 1 ? extent : 1;
    }
    if (size > 0 && bytes <= (double)most_bytes) {
        size_t scalar = type[1] == 'f' ? size : size / 2;
        bool is_inexact = strchr("fc", type[1]) && (scalar == 4 || scalar == 8);
        *array = (Array){array->header_bytes, (size_t)bytes, size, is_inexact ? scalar : 0,
                         type[0] == '>'};
    }
}

/* What cannot be understood is one array of bytes, up to the end. */
static Array array_at(Span rest) {
    Array array = {.data_bytes = rest.length, .element_bytes = 1};
    size_t width = is_npy(rest) && rest.data[VERSION_AT] == 1 ? 2 : 4;
    size_t length = is_npy(rest) ? unsigned_at(rest.data + LENGTH_AT, width, false) : 0;
    if (is_npy(rest) && LENGTH_AT + width + length <= rest.length) {
        array.header_bytes = LENGTH_AT + width + length;
        array.data_bytes -= array.header_bytes;
        char *header = checked(strndup(rest.data + LENGTH_AT + width, length));
        read_header(header, array.data_bytes, &array);
        free(header);
    }
    return array;
}

static double scalar_at(const char *bytes, const Array *array) {
    uint64_t bits = unsigned_at(bytes, array->scalar_bytes, array->is_big_endian);
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    return array->scalar_bytes == sizeof wide ? wide.value : narrow.value;
}

/* The offset of the first that is neither the same nor close, or the array's end. */
static size_t agreeing_bytes(const OutputPair *pair, const Array *array, size_t start) {
    const char *first = pair->first.bytes.data + start;
    const char *second = pair->second.bytes.data + start;
    size_t step = array->scalar_bytes ? array->scalar_bytes : array->element_bytes;
    size_t at = 0;
    while (at < array->data_bytes &&
           (memcmp(first + at, second + at, step) == 0 ||
            (array->scalar_bytes && agree_on_numbers(pair, scalar_at(first + at, array),
                                                     scalar_at(second + at, array))))) {
        at += step;
    }
    return at;
}

bool compare_npy_arrays(const OutputPair *pair) {
    Span first = pair->first.bytes;
    Span second = pair->second.bytes;
    uint64_t elements = 0;
    for (size_t at = 0, number = 1; at < first.length; number++) {
        Array array = array_at((Span){first.data + at, first.length - at});
        if (first.length != second.length ||
            memcmp(first.data + at, second.data + at, array.header_bytes) != 0) {
            disagree_at(pair, "the shape or type of array", number);
            return false;
        }
        size_t agreeing = agreeing_bytes(pair, &array, at + array.header_bytes);
        elements += agreeing / array.element_bytes;
        if (agreeing < array.data_bytes) {
            disagree_at(pair, "element", elements + 1);
            return false;
        }
        at += array.header_bytes + array.data_bytes;
    }
    return true;
}
