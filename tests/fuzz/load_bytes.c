#include "tests/fuzz/load_bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

bool load_bytes(Span content, Mining *mining, Error *error) {
    int file = memfd_create("input", 0);
    if (file < 0 || write(file, content.data, content.length) != (ssize_t)content.length) {
        perror("cannot make the input file");
        abort();
    }
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    bool loaded = load_input(path, mining, error);
    close(file);
    return loaded;
}
