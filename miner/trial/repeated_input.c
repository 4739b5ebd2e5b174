#include "miner/trial/repeated_input.h"

#include "miner/base/memory.h"
#include "miner/trial/spool.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int descriptor;
    off_t start;  /* of a file */
    Spool *spool; /* for anything else */
} InputSource;

struct RepeatedInput {
    InputSource *inputs;
    size_t count;
};

static bool add_input(RepeatedInput *repeated, int descriptor, Error *error) {
    for (size_t i = 0; i < repeated->count; i++) {
        if (repeated->inputs[i].descriptor == descriptor) {
            return true;
        }
    }
    int flags = fcntl(descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_WRONLY || fcntl(descriptor, F_GETFD) & FD_CLOEXEC) {
        return true;
    }
    InputSource input = {descriptor, lseek(descriptor, 0, SEEK_CUR), NULL};
    if (input.start < 0 && !(input.spool = spool_open(descriptor, error))) {
        return false;
    }
    repeated->inputs = with_room(repeated->inputs, repeated->count, sizeof input);
    repeated->inputs[repeated->count++] = input;
    return true;
}

/* As a shell writes <(command). -1 for any other word. */
static int descriptor_named_in(const char *word) {
    const char *name = strstr(word, "/dev/fd/");
    name = name ? name : strstr(word, "/proc/self/fd/");
    long number = name ? strtol(strstr(name, "/fd/") + strlen("/fd/"), NULL, 10) : -1;
    return number > STDERR_FILENO && number <= INT_MAX ? (int)number : -1;
}

static bool add_argument(RepeatedInput *repeated, const char *word, Error *error) {
    int descriptor = descriptor_named_in(word);
    if (descriptor >= 0) {
        return add_input(repeated, descriptor, error);
    }
    struct stat file;
    return lstat(word, &file) != 0 || !S_ISFIFO(file.st_mode) ||
           fail(error, "cannot judge: %s is a named pipe, which only one run could use", word);
}

RepeatedInput *repeated_input_open(char *const *command, Error *error) {
    RepeatedInput *repeated = allocate(1, sizeof *repeated);
    bool is_open = add_input(repeated, STDIN_FILENO, error);
    for (char *const *word = command + 1; is_open && *word; word++) {
        is_open = add_argument(repeated, *word, error);
    }
    if (!is_open) {
        repeated_input_free(repeated);
    }
    return is_open ? repeated : NULL;
}

bool repeated_input_begin(RepeatedInput *repeated, Error *error) {
    for (size_t i = 0; i < repeated->count; i++) {
        const InputSource *input = &repeated->inputs[i];
        if (!input->spool) {
            lseek(input->descriptor, input->start, SEEK_SET);
        } else if (!spool_begin(input->spool, error)) {
            return false;
        }
    }
    return true;
}

bool repeated_input_end(RepeatedInput *repeated, bool *has_waited, Error *error) {
    bool is_whole = true;
    for (size_t i = 0; i < repeated->count; i++) {
        Spool *spool = repeated->inputs[i].spool;
        is_whole &= !spool || spool_end(spool, has_waited, error);
    }
    return is_whole;
}

void repeated_input_free(RepeatedInput *repeated) {
    for (size_t i = 0; i < repeated->count; i++) {
        spool_free(repeated->inputs[i].spool);
    }
    free(repeated->inputs);
    free(repeated);
}
