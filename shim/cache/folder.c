#include "shim/cache/folder.h"

#include "core/base/clock.h"
#include "core/cache/private_folder.h"
#include "shim/cache/folder_room.h"
#include "shim/cache/keys.h"
#include "shim/cache/process_totals.h"
#include "shim/host/harmless_write.h"
#include "shim/host/message.h"
#include "shim/host/settings.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* Change the last digit with the layout of a file or a block, or with what goes into a key. */
static const char FORMAT[24] = "opscope 2 " OPSCOPE_VERSION;

/* A file is this, then the block. */
typedef struct {
    char format[sizeof FORMAT];
    uint64_t checksum; /* XXH3-64 of the block, with that of the facts as its seed */
    Facts facts;
} Head;

static atomic_bool is_refused, is_unwritable;

void folder_forget_failures(void) {
    is_refused = is_unwritable = false;
}

static void warn(const char *what, const char *cause) {
    if (!atomic_exchange(&cache_totals()->warned_of_folder, true)) {
        message("cannot ", what, " the cache folder ", settings.cache.folder, ": ", cause,
                "; the program goes on, with the cache in memory", NULL);
    }
}

static int open_folder(void) {
    if (is_refused) {
        return -1;
    }
    Text path = {0};
    if (settings.cache.folder[0] != '/' && settings.run_folder[0]) {
        text_format(&path, "%s/", settings.run_folder);
    }
    text_add(&path, settings.cache.folder);
    const char *cause = cause_of(ENOMEM);
    int folder = path.failed ? -1 : open_private_folder(path.data, &cause);
    text_free(&path);
    if (folder < 0) {
        is_refused = true;
        warn("use", cause);
    }
    return folder;
}

static uint64_t checksum_of(const Result *result) {
    return XXH3_64bits_withSeed(result->block, result->facts.bytes,
                                XXH3_64bits(&result->facts, sizeof result->facts));
}

static bool read_all(int file, void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        ssize_t got = read(file, (char *)bytes + done, count - done);
        if (got <= 0) {
            return false;
        }
        done += (size_t)got;
    }
    return true;
}

/* File times lag the clock, and a file must not seem older than the run that has used it. */
static void mark_as_used(int file) {
    struct timespec now[2];
    clock_gettime(CLOCK_REALTIME, &now[0]);
    now[1] = now[0];
    futimens(file, now);
}

static Result *read_entry(int file, WideDigest key) {
    struct stat status;
    Head head;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
        !read_all(file, &head, sizeof head) || memcmp(head.format, FORMAT, sizeof FORMAT) != 0 ||
        !same_key(head.facts.key, key) ||
        head.facts.bytes != (uint64_t)status.st_size - sizeof head) {
        return NULL;
    }
    Result *result = result_new(&head.facts);
    if (!result || !read_all(file, result->block, head.facts.bytes) ||
        checksum_of(result) != head.checksum) {
        result_release(result);
        return NULL;
    }
    mark_as_used(file);
    return result;
}

Result *folder_read(WideDigest key) {
    int folder = open_folder();
    if (folder < 0) {
        return NULL;
    }
    int file = openat(folder, entry_name(key).text, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    Result *result = file >= 0 ? read_entry(file, key) : NULL;
    if (file >= 0) {
        close(file);
    }
    if (result) {
        folder_count_hit(folder);
    }
    close(folder);
    return result;
}

static bool write_all(int file, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        errno = ENOSPC;
        ssize_t written = write_harmlessly(file, (const char *)bytes + done, count - done);
        if (written <= 0) {
            return false;
        }
        done += (size_t)written;
    }
    return true;
}

/* Returns 0 or an error number. There is no fsync: the checksum catches what a crash leaves. */
static int write_entry(int folder, const Head *head, const Result *result) {
    int file =
        openat(folder, UNFINISHED_NAME, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) {
        return errno;
    }
    bool written =
        write_all(file, head, sizeof *head) && write_all(file, result->block, head->facts.bytes);
    int cause = written ? 0 : errno;
    mark_as_used(file);
    if ((close(file) != 0 && written) ||
        (written &&
         renameat(folder, UNFINISHED_NAME, folder, entry_name(head->facts.key).text) != 0)) {
        cause = errno;
    }
    if (cause) {
        unlinkat(folder, UNFINISHED_NAME, 0);
    }
    return cause;
}

void folder_write(const Result *result) {
    int folder = is_unwritable ? -1 : open_folder();
    if (folder < 0) {
        return;
    }
    Head head = {.checksum = checksum_of(result), .facts = result->facts};
    memcpy(head.format, FORMAT, sizeof FORMAT);
    int lock;
    Room room = folder_reserve(folder, sizeof head + head.facts.bytes, head.facts.ns / 4, &lock);
    int cause = room == ROOM_FAILED ? errno : 0;
    if (room == ROOM_GRANTED) {
        cause = write_entry(folder, &head, result);
        folder_unlock(lock);
    }
    close(folder);
    /* Something else that has an entry's name costs that entry alone. */
    if (cause && cause != EISDIR) {
        is_unwritable = true;
        warn("write to", cause_of(cause));
    }
}
