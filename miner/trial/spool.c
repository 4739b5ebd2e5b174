#include "miner/trial/spool.h"

#include "miner/base/memory.h"
#include "miner/run/relay.h"
#include "miner/trial/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 << 10, LOOK_AGAIN_MS = 5 };

struct Spool {
    int place;  /* the descriptor that the program reads */
    int source; /* what was there */
    FILE *kept;
    off_t length;
    bool has_ended;
    int failure; /* an errno */
    int stop;    /* readable once a run is over */
    /* For one run. */
    int pipe;
    pthread_t feeder;
    bool is_feeding, has_waited;
    /* The bytes that were read last. So the first run gets all of its input even on a full disk. */
    off_t chunk_start, chunk_end;
    char chunk[CHUNK_BYTES];
};

/* False once the run is over. */
static bool await(const Spool *spool, int descriptor, short event, int most_ms) {
    struct pollfd watched[] = {{spool->stop, POLLIN, 0}, {descriptor, event, 0}};
    while (poll(watched, 2, most_ms) < 0 && errno == EINTR) {
    }
    return !watched[0].revents;
}

static void keep_more(Spool *spool, size_t most) {
    ssize_t count = read(spool->source, spool->chunk, most);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
        return;
    }
    spool->has_waited = true;
    /* A terminal gives EIO to a job in the background. */
    spool->has_ended = count <= 0;
    if (count < 0 && errno != EIO) {
        spool->failure = errno;
    }
    for (ssize_t done = 0, written; done < count && !spool->failure; done += written) {
        written = write(fileno(spool->kept), spool->chunk + done, (size_t)(count - done));
        spool->failure = written < 0 ? errno : 0;
    }
    spool->chunk_start = spool->length;
    spool->chunk_end = spool->length += count > 0 ? count : 0;
}

static bool holds_unread(const Spool *spool, ssize_t count) {
    int unread = 0;
    return ioctl(spool->place, FIONREAD, &unread) == 0 && unread == count;
}

/* Shows the program a pipe's first bytes, and takes them only once it reads. Until then they may be
 * meant for another, as in `ls | while read`. False once the run is over. */
static bool offer_first_bytes(Spool *spool) {
    if (!await(spool, spool->source, POLLIN, -1)) {
        return false;
    }
    ssize_t count = tee(spool->source, spool->pipe, CHUNK_BYTES, SPLICE_F_NONBLOCK);
    bool is_running = true;
    while (count > 0 && is_running && holds_unread(spool, count)) {
        is_running = await(spool, -1, 0, LOOK_AGAIN_MS);
    }
    if (count > 0 && !holds_unread(spool, count)) {
        keep_more(spool, (size_t)count);
    }
    return is_running;
}

static bool send_kept(Spool *spool, off_t *sent) {
    if (*sent < spool->chunk_start || *sent >= spool->chunk_end) {
        ssize_t count = pread(fileno(spool->kept), spool->chunk, CHUNK_BYTES, *sent);
        if (count <= 0) {
            spool->failure = count < 0 ? errno : EIO;
            return false;
        }
        spool->chunk_start = *sent;
        spool->chunk_end = *sent + count;
    }
    ssize_t written = write(spool->pipe, spool->chunk + (*sent - spool->chunk_start),
                            (size_t)(spool->chunk_end - *sent));
    *sent += written > 0 ? written : 0;
    return true;
}

static void *feed(void *context) {
    Spool *spool = context;
    bool is_new = spool->length == 0 && !spool->has_ended;
    bool is_running = !is_new || offer_first_bytes(spool);
    off_t sent = is_new ? spool->length : 0;
    while (is_running && (sent < spool->length || !spool->has_ended)) {
        if (sent < spool->length) {
            is_running = await(spool, spool->pipe, POLLOUT, -1) && send_kept(spool, &sent);
        } else if ((is_running = await(spool, spool->source, POLLIN, -1))) {
            keep_more(spool, CHUNK_BYTES);
        }
    }
    close(spool->pipe);
    return NULL;
}

static bool fail_to_keep(Error *error, int cause) {
    return fail(error, "cannot judge: its input cannot be kept for every run: %s", strerror(cause));
}

/* A pager may take a line between our poll and our read, which must not wait then. The flag for
 * that would reach the shell through a mere copy of the descriptor. */
static int take_source(int descriptor) {
    const char *terminal = ttyname(descriptor);
    int own = terminal ? open(terminal, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) : -1;
    return own >= 0 ? own : fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

Spool *spool_open(int descriptor, Error *error) {
    Spool *spool = allocate(1, sizeof *spool);
    spool->place = descriptor;
    spool->source = take_source(descriptor);
    spool->stop = eventfd(0, EFD_CLOEXEC);
    if (((spool->source < 0 || spool->stop < 0) && !fail_to_keep(error, errno)) ||
        !(spool->kept = temporary_file(error))) {
        spool_free(spool);
        return NULL;
    }
    struct pollfd source = {spool->source, POLLIN, 0};
    spool->has_ended = poll(&source, 1, 0) > 0 && source.revents == POLLHUP;
    return spool;
}

bool spool_begin(Spool *spool, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return fail_to_keep(error, errno);
    }
    dup2(ends[0], spool->place);
    close(ends[0]);
    spool->pipe = ends[1];
    spool->has_waited = false;
    fcntl(spool->pipe, F_SETFL, O_NONBLOCK);
    hold_signals();
    int cause = pthread_create(&spool->feeder, NULL, feed, spool);
    spool->is_feeding = cause == 0;
    if (!spool->is_feeding) {
        close(spool->pipe);
    }
    return spool->is_feeding || fail_to_keep(error, cause);
}

bool spool_end(Spool *spool, bool *has_waited, Error *error) {
    if (spool->is_feeding) {
        eventfd_t count;
        eventfd_write(spool->stop, 1);
        pthread_join(spool->feeder, NULL);
        eventfd_read(spool->stop, &count);
        spool->is_feeding = false;
        *has_waited |= spool->has_waited;
    }
    return !spool->failure || fail_to_keep(error, spool->failure);
}

void spool_free(Spool *spool) {
    if (!spool) {
        return;
    }
    if (spool->kept) {
        (void)fclose(spool->kept);
    }
    close(spool->source);
    close(spool->stop);
    free(spool);
}
