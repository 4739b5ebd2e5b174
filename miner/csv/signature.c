#include "miner/csv/signature.h"

#include "core/trace/detail.h"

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

/* iconv reads the mark again, for the order of the bytes. */
static const char *marked_encoding(Span head) {
    if (head.length >= 4 &&
        (memcmp(head.data, "\xff\xfe\0\0", 4) == 0 || memcmp(head.data, "\0\0\xfe\xff", 4) == 0)) {
        return "UTF-32";
    }
    return has_mark(head, "\xff\xfe") || has_mark(head, "\xfe\xff") ? "UTF-16" : NULL;
}

bool identify_text(Span head, const char *path, const char **encoding, Error *error) {
    if (!refuse_container(head, path, error)) {
        return false;
    }
    *encoding = marked_encoding(head);
    Span first_line = take_until(&head, '\n');
    return *encoding || !memchr(first_line.data, '\0', first_line.length) ||
           fail(error, "the file holds binary data, or UTF-16 with no byte-order mark; save it as "
                       "CSV in UTF-8");
}
