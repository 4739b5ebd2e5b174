#include "miner/csv/header.h"

#include "miner/base/memory.h"

#include <stdlib.h>

static const char *const KEY_COLUMNS[] = {"kind",  "process", "detail", "site", "routine",
                                          "label", "calls",   "flops",  "step", "run_id",
                                          "role",  "stat",    "value"};

Span without_bom(Span line) {
    while (line.length >= 3 && memcmp(line.data, "\xef\xbb\xbf", 3) == 0) {
        line = (Span){line.data + 3, line.length - 3};
    }
    return line;
}

static CsvHeader header_of(const CellList *list, char separator) {
    CsvHeader header = {allocate(list->count, sizeof(char *)), list->count, separator, false};
    for (size_t i = 0; i < list->count; i++) {
        Span name = trimmed(without_bom(list->cells[i]));
        header.padded |= name.length < without_bom(list->cells[i]).length;
        header.names[i] = checked(strndup(name.data, name.length));
        for (char *space = header.names[i]; (space = strchr(space, ' '));) {
            *space = '_';
        }
    }
    return header;
}

static bool has_key_columns(const CsvHeader *header) {
    size_t found = 0;
    for (size_t i = 0; i < sizeof KEY_COLUMNS / sizeof *KEY_COLUMNS; i++) {
        found += header_find(header, KEY_COLUMNS[i], 0) != NO_COLUMN;
    }
    return found >= 2;
}

LineKind header_parse(Span line, CsvHeader *header, Error *error) {
    CellList *list = allocate(1, sizeof *list);
    LineKind kind = LINE_IS_OTHER;
    for (const char *separator = ",;\t"; *separator && kind != LINE_IS_HEADER; separator++) {
        Error cause;
        if (split_quoted(without_bom(line), *separator, list, &cause)) {
            CsvHeader candidate = header_of(list, *separator);
            if (has_key_columns(&candidate)) {
                header_free(header);
                *header = candidate;
                kind = LINE_IS_HEADER;
            } else {
                header_free(&candidate);
            }
        } else if (list->count == MOST_FIELDS) {
            *error = cause;
            kind = LINE_IS_TOO_WIDE;
        }
    }
    text_free(&list->unquoted);
    free(list);
    return kind;
}

size_t header_find(const CsvHeader *header, const char *name, size_t from) {
    for (size_t i = from; i < header->count; i++) {
        if (strcasecmp(header->names[i], name) == 0) {
            return i;
        }
    }
    return NO_COLUMN;
}

void header_free(CsvHeader *header) {
    for (size_t i = 0; i < header->count; i++) {
        free(header->names[i]);
    }
    free(header->names);
    *header = (CsvHeader){0};
}
