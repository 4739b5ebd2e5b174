#include "miner/csv/source.h"

#include "miner/base/memory.h"
#include "miner/base/progress.h"
#include "miner/csv/signature.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HELD_BYTES = 64 << 10, SNIFFED_BYTES = 4096 };

struct Source {
    char *name;
    int descriptor;
    uint64_t bytes_read, size; /* the size of a pipe is 0 */
    FileTail tail;
    const char *encoding; /* NULL for UTF-8 */
    iconv_t decoder;
    bool ends_lines_with_cr;
    char held[HELD_BYTES]; /* read but not yet handed on, from start to end */
    size_t start, end;
};

static bool read_raw(Source *source, char *out, size_t room, size_t *got, Error *error) {
    FileTail *tail = &source->tail;
    if (source->bytes_read == tail->at) {
        *got = tail->bytes.length < room ? tail->bytes.length : room;
        memcpy(out, tail->bytes.data, *got);
        tail->bytes = (Span){tail->bytes.data + *got, tail->bytes.length - *got};
        return true;
    }
    room = tail->at - source->bytes_read < room ? tail->at - source->bytes_read : room;
    ssize_t count;
    do {
        count = read(source->descriptor, out, room);
    } while (count < 0 && errno == EINTR);
    if (count < 0) {
        return fail(error, "cannot read: %s", strerror(errno));
    }
    *got = (size_t)count;
    source->bytes_read += *got;
    progress_of_reading(source->name, source->bytes_read, source->size);
    return true;
}

static bool hold_more(Source *source, size_t *got, Error *error) {
    source->end -= source->start;
    memmove(source->held, source->held + source->start, source->end);
    source->start = 0;
    if (!read_raw(source, source->held + source->end, HELD_BYTES - source->end, got, error)) {
        return false;
    }
    source->end += *got;
    return true;
}

static bool sniff(Source *source, const char *path, Error *error) {
    for (size_t got = 1; got > 0 && source->end < SNIFFED_BYTES;) {
        if (!hold_more(source, &got, error)) {
            return false;
        }
    }
    Span head = {source->held, source->end};
    if (!identify_text(head, path, &source->encoding, error)) {
        return false;
    }
    source->ends_lines_with_cr =
        memchr(head.data, '\r', head.length) && !memchr(head.data, '\n', head.length);
    if (source->encoding) {
        source->decoder = iconv_open("UTF-8", source->encoding);
        if (source->decoder == (iconv_t)-1) {
            fail(error, "this system cannot decode %s; save the file as UTF-8", source->encoding);
            source->encoding = NULL;
            return false;
        }
    }
    return true;
}

Source *source_open(const char *path, const FileTail *tail, Error *error) {
    bool standard_input = strcmp(path, "-") == 0;
    int descriptor = standard_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fail(error, "%s: cannot open: %s", path, strerror(errno));
        return NULL;
    }
    Source *source = allocate(1, sizeof *source);
    source->name = copy_string(standard_input ? "standard input" : path);
    source->descriptor = descriptor;
    source->tail = tail ? *tail : (FileTail){.at = UINT64_MAX};
    struct stat file;
    if (fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode)) {
        source->size = (uint64_t)file.st_size;
    }
    if (!sniff(source, standard_input ? "FILE" : path, error)) {
        fail_at(error, source->name, 0);
        source_close(source);
        return NULL;
    }
    return source;
}

void source_close(Source *source) {
    progress_erase();
    if (source->encoding) {
        iconv_close(source->decoder);
    }
    close(source->descriptor);
    free(source->name);
    free(source);
}

const char *source_name(const Source *source) {
    return source->name;
}

/* Half a character at the very end belongs to a file that was cut, and is dropped. */
static bool read_decoded(Source *source, char *out, size_t room, size_t *got, Error *error) {
    for (size_t more = 1; more > 0;) {
        char *from = source->held + source->start;
        size_t unread = source->end - source->start;
        size_t left = room;
        bool invalid =
            iconv(source->decoder, &from, &unread, &out, &left) == (size_t)-1 && errno == EILSEQ;
        source->start = source->end - unread;
        *got = room - left;
        if (*got > 0) {
            return true;
        }
        if (invalid) {
            return fail(error, "the file starts as %s, but this line is not", source->encoding);
        }
        if (!hold_more(source, &more, error)) {
            return false;
        }
    }
    return true;
}

static bool read_plain(Source *source, char *out, size_t room, size_t *got, Error *error) {
    size_t held = source->end - source->start;
    if (held == 0) {
        return read_raw(source, out, room, got, error);
    }
    *got = held < room ? held : room;
    memcpy(out, source->held + source->start, *got);
    source->start += *got;
    return true;
}

bool source_read(Source *source, char *out, size_t room, size_t *got, Error *error) {
    if (!(source->encoding ? read_decoded : read_plain)(source, out, room, got, error)) {
        return false;
    }
    for (size_t i = 0; source->ends_lines_with_cr && i < *got; i++) {
        out[i] = out[i] == '\r' ? '\n' : out[i];
    }
    return true;
}
