#include "shim/cache/folder_room.h"

#include "core/base/clock.h"
#include "shim/host/harmless_write.h"
#include "shim/host/lock.h"
#include "shim/host/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK = 4096, FREED_ONE_IN = 8, HOUR = 3600, DAY = 24 * HOUR };
static const uint64_t DEFAULT_CAP = (uint64_t)5 << 30;
static const uint64_t SECOND_NS = 1000 * (uint64_t)NS_PER_MS;

EntryName entry_name(WideDigest key) {
    EntryName name;
    (void)snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX, key.high,
                   key.low);
    return name;
}

static uint64_t in_blocks(uint64_t bytes) {
    return (bytes + BLOCK - 1) / BLOCK * BLOCK;
}

enum { AGES = 32 };

typedef struct {
    uint64_t now;
    uint64_t bytes;
    uint64_t bytes_by_age[AGES];
    int youngest_to_go;
    uint64_t quota; /* of bytes of that age */
} Census;

/* 0 for a file that this run has used within the hour, which stays: so a run that is larger than
 * the cap keeps a part for the next. The others go by days, and within a day in no order, since the
 * oldest is what a second run needs first. */
static int age_of(const Census *census, const struct stat *file) {
    uint64_t used = (uint64_t)file->st_mtim.tv_sec * SECOND_NS + (uint64_t)file->st_mtim.tv_nsec;
    uint64_t seconds = census->now > used ? (census->now - used) / SECOND_NS : 0;
    if (used >= settings.began && seconds < HOUR) {
        return 0;
    }
    return seconds / DAY + 1 < AGES ? (int)(seconds / DAY) + 1 : AGES - 1;
}

static void count_file(void *state, int folder, const char *name, const struct stat *file) {
    (void)folder;
    (void)name;
    Census *census = state;
    census->bytes += in_blocks((uint64_t)file->st_size);
    census->bytes_by_age[age_of(census, file)] += in_blocks((uint64_t)file->st_size);
}

static void delete_if_due(void *state, int folder, const char *name, const struct stat *file) {
    Census *census = state;
    uint64_t size = in_blocks((uint64_t)file->st_size);
    int age = age_of(census, file);
    bool is_due =
        age > census->youngest_to_go || (age == census->youngest_to_go && census->quota > 0);
    if (is_due && unlinkat(folder, name, 0) == 0) {
        census->bytes -= size < census->bytes ? size : census->bytes;
        if (age == census->youngest_to_go) {
            census->quota -= size < census->quota ? size : census->quota;
        }
    }
}

/* Returns the bytes that are left. It frees more than is needed, so that scans are rare. */
static uint64_t trim(int folder, uint64_t wanted, uint64_t cap) {
    Census census = {.now = calendar_ns(), .youngest_to_go = AGES - 1};
    visit_entries(folder, count_file, &census);
    if (census.bytes + wanted > cap) {
        census.quota = census.bytes + wanted - cap + cap / FREED_ONE_IN;
        while (census.youngest_to_go > 1 &&
               census.bytes_by_age[census.youngest_to_go] < census.quota) {
            census.quota -= census.bytes_by_age[census.youngest_to_go--];
        }
        visit_entries(folder, delete_if_due, &census);
    }
    return census.bytes;
}

static Room take_lock(int file, FolderCountKind kind, uint64_t patience_ns) {
    uint64_t start = clock_ns();
    for (unsigned waits = 0; folder_count_lock(file, kind, F_WRLCK, false) != 0;) {
        if (errno != EAGAIN && errno != EACCES) {
            return ROOM_FAILED;
        }
        if (clock_ns() - start > patience_ns || !keep_waiting(&waits)) {
            return ROOM_REFUSED;
        }
    }
    return ROOM_GRANTED;
}

static bool write_count(int usage_file, FolderCountKind kind, uint64_t value) {
    FolderCount count = folder_count_of(value);
    lseek(usage_file, (off_t)(kind * sizeof count), SEEK_SET);
    errno = ENOSPC;
    return write_harmlessly(usage_file, &count, sizeof count) == sizeof count;
}

/* The count is raised before a file is written, so a kill leaves it too high and never too low. */
static Room count_in(int folder, int usage_file, uint64_t bytes, uint64_t cap) {
    static _Atomic(uint64_t) full_until;
    uint64_t used;
    if (!folder_count_read(usage_file, COUNT_OF_BYTES, &used) || used + bytes > cap) {
        if (coarse_clock_ns() < full_until) {
            return ROOM_REFUSED;
        }
        used = trim(folder, bytes, cap);
    }
    bool fits = used + bytes <= cap;
    if (!fits) {
        full_until = coarse_clock_ns() + 10 * SECOND_NS;
    }
    if (!write_count(usage_file, COUNT_OF_BYTES, used + (fits ? bytes : 0))) {
        return ROOM_FAILED;
    }
    return fits ? ROOM_GRANTED : ROOM_REFUSED;
}

/* A hit goes uncounted sooner than it waits long. */
void folder_count_hit(int folder) {
    int file = openat(folder, USAGE_NAME, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    uint64_t hits;
    if (file >= 0 && take_lock(file, COUNT_OF_HITS, NS_PER_MS) == ROOM_GRANTED) {
        folder_count_read(file, COUNT_OF_HITS, &hits);
        write_count(file, COUNT_OF_HITS, hits + 1);
    }
    if (file >= 0) {
        folder_unlock(file);
    }
}

Room folder_reserve(int folder, uint64_t bytes, uint64_t patience_ns, int *lock) {
    uint64_t cap = settings.cache.folder_bytes ? settings.cache.folder_bytes : DEFAULT_CAP;
    if (in_blocks(bytes) > cap) {
        return ROOM_REFUSED;
    }
    *lock = openat(folder, USAGE_NAME, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
                   S_IRUSR | S_IWUSR);
    if (*lock < 0) {
        return ROOM_FAILED;
    }
    Room room = take_lock(*lock, COUNT_OF_BYTES, patience_ns);
    if (room == ROOM_GRANTED) {
        unlinkat(folder, UNFINISHED_NAME, 0);
        room = count_in(folder, *lock, in_blocks(bytes), cap);
    }
    if (room != ROOM_GRANTED) {
        int cause = errno;
        folder_unlock(*lock);
        errno = cause;
    }
    return room;
}

/* Closing would not do, where a child has a copy of the descriptor. */
void folder_unlock(int lock) {
    folder_count_lock(lock, COUNT_OF_BYTES, F_UNLCK, false);
    folder_count_lock(lock, COUNT_OF_HITS, F_UNLCK, false);
    close(lock);
}
