/* The host keeps getting the low descriptors that it would without us. */
#ifndef OPSCOPE_SHIM_HOST_DESCRIPTORS_H
#define OPSCOPE_SHIM_HOST_DESCRIPTORS_H

#include <fcntl.h>
#include <unistd.h>

/* Returns the number that the descriptor has now; -1 stays. */
static inline int move_out_of_the_way(int low) {
    /* From 64 on, the kernel would have to grow the table, which stalls a threaded process. */
    enum { LOWEST_DESCRIPTOR = 48 };
    int high = low < 0 ? -1 : fcntl(low, F_DUPFD_CLOEXEC, LOWEST_DESCRIPTOR);
    if (high < 0) {
        return low;
    }
    close(low);
    return high;
}

#endif
