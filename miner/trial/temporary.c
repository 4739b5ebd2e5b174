#include "miner/trial/temporary.h"

#include "miner/base/memory.h"
#include "miner/run/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

char *temporary_template(void) {
    const char *folder = variable_or_empty("TMPDIR");
    return format_string("%s/opscope-XXXXXX",
                         folder[0] == '/' && access(folder, W_OK) == 0 ? folder : "/tmp");
}

FILE *temporary_file(Error *error) {
    char *path = temporary_template();
    int descriptor = mkostemp(path, O_CLOEXEC);
    FILE *file = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    if (!file) {
        fail(error, "cannot make a temporary file: %s", strerror(errno));
    }
    free(path);
    return file;
}
