#include "miner/run/shared_totals.h"

#include "miner/run/launch.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* By a path, since programs close the descriptors that they inherit. */
CacheTotals *share_totals(Error *error) {
    int file = totals_create();
    CacheTotals *totals =
        file >= 0 ? mmap(NULL, sizeof *totals, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                  : MAP_FAILED;
    if (totals == MAP_FAILED) {
        fail(error, "cannot make shared memory: %s", strerror(errno));
        return NULL;
    }
    format_variable(TOTALS_VARIABLE, "/proc/%ld/fd/%d", (long)getpid(), file);
    return totals;
}

void reset_totals(CacheTotals *totals) {
    memset(totals, 0, sizeof *totals);
    totals->mark = TOTALS_MARK;
}
