#include "miner/base/output_file.h"

#include "core/files/trace_name.h"
#include "miner/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_write(const OutputFile *file, Error *error) {
    return fail(error, "%s: cannot write: %s",
                file->stream == stdout ? "standard output" : file->path, strerror(errno));
}

bool names_plain_file(const char *path) {
    struct stat file;
    return path && strcmp(path, "-") != 0 && !names_a_descriptor(path) &&
           (stat(path, &file) != 0 || S_ISREG(file.st_mode));
}

static bool is_dangling_link(const char *path) {
    struct stat file;
    return lstat(path, &file) == 0 && stat(path, &file) != 0;
}

/* Either may fail: some file systems have no modes, and only root gives files away. */
static void take_over_permissions(int draft, const char *target) {
    struct stat earlier;
    if (stat(target, &earlier) == 0) {
        (void)!fchown(draft, earlier.st_uid, earlier.st_gid);
    } else {
        mode_t mask = umask(0);
        umask(mask);
        earlier.st_mode = 0666 & ~mask;
    }
    (void)fchmod(draft, earlier.st_mode & 0777);
}

static FILE *open_draft(OutputFile *file) {
    char *resolved = realpath(file->path, NULL); /* a link stays a link */
    file->target = resolved ? resolved : copy_string(file->path);
    if (resolved && access(resolved, W_OK) != 0) {
        return NULL;
    }
    int folder = (int)(base_name(file->target) - file->target);
    char *draft = format_string("%.*s.opscope-XXXXXX", folder, file->target);
    int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0) {
        free(draft);
        /* A file may be writable in a folder that is not. */
        return resolved && (errno == EACCES || errno == EROFS) ? tmpfile() : NULL;
    }
    file->draft = draft;
    take_over_permissions(descriptor, file->target);
    return checked(fdopen(descriptor, "w+"));
}

bool output_file_open(OutputFile *file, const char *path, Error *error) {
    (void)signal(SIGXFSZ, SIG_IGN); /* it would leave the draft behind */
    *file = (OutputFile){.path = path};
    if (!path || strcmp(path, "-") == 0) {
        file->stream = stdout;
    } else if (names_plain_file(path) && !is_dangling_link(path)) {
        file->stream = open_draft(file);
    } else {
        file->stream = fopen(path, "we");
    }
    return file->stream || cannot_write(file, error);
}

bool output_file_flush(OutputFile *file, Error *error) {
    /* A network file system may tell of a full disk only now. */
    return (fflush(file->stream) == 0 && !ferror(file->stream) &&
            (!file->draft || fdatasync(fileno(file->stream)) == 0 || errno == EINVAL)) ||
           cannot_write(file, error);
}

static bool copy_in_place(const OutputFile *file) {
    FILE *out = fseek(file->stream, 0, SEEK_SET) == 0 ? fopen(file->target, "we") : NULL;
    if (!out) {
        return false;
    }
    char block[BUFSIZ];
    bool copied = true;
    while (copied && !feof(file->stream)) {
        size_t count = fread(block, 1, sizeof block, file->stream);
        copied = !ferror(file->stream) && fwrite(block, 1, count, out) == count;
    }
    return fclose(out) == 0 && copied;
}

bool output_file_commit(OutputFile *file, Error *error) {
    if (!output_file_flush(file, error)) {
        return false;
    }
    if (!file->target) {
        return true;
    }
    if (file->draft && rename(file->draft, file->target) == 0) {
        free(file->draft);
        file->draft = NULL;
        return true;
    }
    /* A file that is mounted into a container, or another's in a sticky folder, cannot be swapped.
     */
    bool is_fixed = !file->draft || errno == EBUSY || errno == EPERM;
    return (is_fixed && copy_in_place(file)) || cannot_write(file, error);
}

void output_file_close(OutputFile *file) {
    if (file->stream && file->stream != stdout) {
        (void)fclose(file->stream);
    }
    if (file->draft) {
        unlink(file->draft);
    }
    free(file->draft);
    free(file->target);
    *file = (OutputFile){0};
}
