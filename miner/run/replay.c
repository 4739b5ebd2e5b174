#include "miner/run/replay.h"

#include "miner/base/memory.h"
#include "miner/run/spool.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int descriptor;
    off_t start;  /* of a file */
    Spool *spool; /* for anything else */
} Input;

struct Replay {
    Input *inputs;
    size_t count;
};

static bool add_input(Replay *replay, int descriptor, Error *error) {
    for (size_t i = 0; i < replay->count; i++) {
        if (replay->inputs[i].descriptor == descriptor) {
            return true;
        }
    }
    int flags = fcntl(descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_WRONLY || fcntl(descriptor, F_GETFD) & FD_CLOEXEC) {
        return true;
    }
    Input input = {descriptor, lseek(descriptor, 0, SEEK_CUR), NULL};
    if (input.start < 0 && !(input.spool = spool_open(descriptor, error))) {
        return false;
    }
    replay->inputs = with_room(replay->inputs, replay->count, sizeof input);
    replay->inputs[replay->count++] = input;
    return true;
}

/* As a shell writes <(command). -1 for any other word. */
static int descriptor_named_in(const char *word) {
    const char *name = strstr(word, "/dev/fd/");
    name = name ? name : strstr(word, "/proc/self/fd/");
    long number = name ? strtol(strstr(name, "/fd/") + strlen("/fd/"), NULL, 10) : -1;
    return number > STDERR_FILENO && number <= INT_MAX ? (int)number : -1;
}

static bool add_argument(Replay *replay, const char *word, Error *error) {
    int descriptor = descriptor_named_in(word);
    if (descriptor >= 0) {
        return add_input(replay, descriptor, error);
    }
    struct stat file;
    return lstat(word, &file) != 0 || !S_ISFIFO(file.st_mode) ||
           fail(error, "cannot judge: %s is a named pipe, which only one run could use", word);
}

Replay *replay_open(char *const *command, Error *error) {
    Replay *replay = allocate(1, sizeof *replay);
    bool is_open = add_input(replay, STDIN_FILENO, error);
    for (char *const *word = command + 1; is_open && *word; word++) {
        is_open = add_argument(replay, *word, error);
    }
    if (!is_open) {
        replay_free(replay);
    }
    return is_open ? replay : NULL;
}

bool replay_begin(Replay *replay, Error *error) {
    for (const Input *input = replay->inputs; input < replay->inputs + replay->count; input++) {
        if (!input->spool) {
            lseek(input->descriptor, input->start, SEEK_SET);
        } else if (!spool_begin(input->spool, error)) {
            return false;
        }
    }
    return true;
}

bool replay_end(Replay *replay, bool *has_waited, Error *error) {
    bool is_whole = true;
    for (size_t i = 0; i < replay->count; i++) {
        Spool *spool = replay->inputs[i].spool;
        is_whole &= !spool || spool_end(spool, has_waited, error);
    }
    return is_whole;
}

void replay_free(Replay *replay) {
    for (size_t i = 0; i < replay->count; i++) {
        spool_free(replay->inputs[i].spool);
    }
    free(replay->inputs);
    free(replay);
}
