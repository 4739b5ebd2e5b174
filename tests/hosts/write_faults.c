// Preloaded beside the shim, this makes its writes to regular files fail as on a filling disk:
// the write that passes byte FAULT_AFTER is cut short. With FAULT_FULL, all later ones fail.
// It wraps syscall(), which the shim writes with because write() is a cancellation point.

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>

// In place of the variadic declaration of <unistd.h>; the arguments are in the same registers.
long syscall(long number, long descriptor, long bytes, long size, long d, long e, long f);

long syscall(long number, long descriptor, long bytes, long size, long d, long e, long f) {
    struct stat file;
    const char *limit = number == SYS_write ? getenv("FAULT_AFTER") : NULL;
    if (limit && fstat((int)descriptor, &file) == 0 && S_ISREG(file.st_mode)) {
        long room = strtol(limit, NULL, 10) - file.st_size;
        if (room <= 0 && getenv("FAULT_FULL")) {
            errno = ENOSPC;
            return -1;
        }
        if (room > 0 && size > room) {
            size = room;
            mkdir("write-was-cut", 0700);
        }
    }
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    return real(number, descriptor, bytes, size, d, e, f);
}
