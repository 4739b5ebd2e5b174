#include "miner/csv/signature.h"

#include <errno.h>

static const struct {
    const char *magic;
    const char *name;
    const char *unpack; /* NULL where there is no CSV inside */
} containers[] = {
    {"\x1f\x8b", "compressed with gzip", "gzip -dc"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd", "zstd -dc"},
    {"\xfd\x37zXZ", "compressed with xz", "xz -dc"},
    {"BZh", "compressed with bzip2", "bzip2 -dc"},
    {"\x04\x22\x4d\x18", "compressed with lz4", "lz4 -dc"},
    {"PK\x03\x04", "a zip archive", "unzip -p"},
    {"\xd0\xcf\x11\xe0", "a spreadsheet workbook", NULL},
    {"PAR1", "in Parquet format", NULL},
};

static bool has_mark(Span head, const char *magic) {
    return head.length >= strlen(magic) && memcmp(head.data, magic, strlen(magic)) == 0;
}

static bool holds(Span head, const char *text) {
    return memmem(head.data, head.length, text, strlen(text)) != NULL;
}

/* These are zip archives too, but unzip would print XML. */
static bool is_workbook(Span head) {
    return has_mark(head, "PK") && (holds(head, "[Content_Types].xml") || holds(head, "xl/") ||
                                    holds(head, "docProps/") || holds(head, "opendocument"));
}

static void add_shell_word(Text *word, const char *path) {
    for (; *path; path++) {
        text_add(word, strchr(" \t!\"#$&'()*;<>?[\\`{|~", *path) ? "\\" : "");
        text_append(word, (Span){path, 1});
    }
}

static bool refuse_container(Span head, const char *path, Error *error) {
    if (is_workbook(head)) {
        return fail(error, "the file is a spreadsheet workbook; save it as CSV");
    }
    for (size_t i = 0; i < sizeof containers / sizeof *containers; i++) {
        if (!has_mark(head, containers[i].magic)) {
            continue;
        }
        if (!containers[i].unpack) {
            return fail(error, "the file is %s; save it as CSV", containers[i].name);
        }
        Text word = {0};
        add_shell_word(&word, path);
        fail(error, "the file is %s; pipe it in, with - in its place: %s %s | %s -",
             containers[i].name, containers[i].unpack, text_string(&word),
             program_invocation_short_name);
        text_free(&word);
        return false;
    }
    return true;
}

/* Without a byte-order mark, UTF-16 shows by a zero beside each of the first letters. */
static const char *wide_encoding(Span head) {
    const char *bytes = head.data;
    if (has_mark(head, "\xff\xfe")) {
        return head.length >= 4 && !bytes[2] && !bytes[3] ? "UTF-32LE" : "UTF-16LE";
    }
    if (has_mark(head, "\xfe\xff")) {
        return "UTF-16BE";
    }
    if (head.length >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3]) {
        return "UTF-16LE";
    }
    return head.length >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3] ? "UTF-16BE" : NULL;
}

bool identify_text(Span head, const char *path, const char **encoding, Error *error) {
    if (!refuse_container(head, path, error)) {
        return false;
    }
    *encoding = wide_encoding(head);
    const char *zero = memchr(head.data, '\0', head.length);
    bool binary = zero && !memchr(head.data, '\n', (size_t)(zero - head.data));
    return *encoding || !binary || fail(error, "the file holds binary data, not CSV text");
}
