#include "miner/trial/capture.h"

#include "miner/run/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* After a failure it goes on reading, so that the program is not held up. */
static void copy_waiting(Capture *capture) {
    char chunk[64 << 10];
    int waiting = 0;
    ioctl(capture->outlet, FIONREAD, &waiting);
    for (ssize_t count; waiting > 0 && (count = read(capture->outlet, chunk, sizeof chunk)) > 0;
         waiting -= (int)count) {
        for (ssize_t done = 0, written; done < count && !capture->failure; done += written) {
            written = write(capture->file, chunk + done, (size_t)(count - done));
            capture->failure = written < 0 ? errno : 0;
        }
    }
}

static void *copy(void *context) {
    Capture *capture = context;
    struct pollfd watched[] = {{capture->stop, POLLIN, 0}, {capture->outlet, POLLIN, 0}};
    while (!watched[0].revents) {
        poll(watched, 2, -1);
        copy_waiting(capture);
    }
    return NULL;
}

static bool close_all(const Capture *capture, int cause, Error *error) {
    close(capture->inlet);
    close(capture->outlet);
    close(capture->stop);
    return cause == 0 ||
           fail(error, "cannot judge: its output cannot be kept: %s", strerror(cause));
}

bool capture_start(Capture *capture, int file, Error *error) {
    int ends[2] = {-1, -1};
    int stop = eventfd(0, EFD_CLOEXEC);
    int cause = stop < 0 || pipe2(ends, O_CLOEXEC) != 0 ? errno : 0;
    *capture = (Capture){.inlet = ends[1], .outlet = ends[0], .file = file, .stop = stop};
    hold_signals();
    cause = cause ? cause : pthread_create(&capture->copier, NULL, copy, capture);
    return cause == 0 || close_all(capture, cause, error);
}

bool capture_finish(Capture *capture, Error *error) {
    eventfd_write(capture->stop, 1);
    pthread_join(capture->copier, NULL);
    return close_all(capture, capture->failure, error);
}
