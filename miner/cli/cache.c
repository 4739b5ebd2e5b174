#include "core/cache/folder_files.h"
#include "miner/base/output_file.h"
#include "miner/base/units.h"
#include "miner/cli/commands.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { CLEAR = FIRST_LONG_CODE };

typedef struct {
    bool clears;
    uint64_t entries, bytes, hits;
    time_t oldest, newest;
    int failure; /* an errno */
} FolderContents;

static void take_entry(void *state, int folder, const char *name, const struct stat *file) {
    FolderContents *contents = state;
    if (contents->clears && unlinkat(folder, name, 0) != 0 && errno != ENOENT) {
        contents->failure = errno;
        return;
    }
    time_t used = file->st_mtime;
    contents->oldest = contents->entries == 0 || used < contents->oldest ? used : contents->oldest;
    contents->newest = used > contents->newest ? used : contents->newest;
    contents->entries++;
    contents->bytes += (uint64_t)file->st_size;
}

/* Under the writers' lock, so a program may be using the folder. An empty count is taken afresh. */
static void go_through(int folder, FolderContents *contents) {
    int usage =
        openat(folder, USAGE_NAME,
               (contents->clears ? O_RDWR : O_RDONLY) | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    folder_count_read(usage, COUNT_OF_HITS, &contents->hits);
    if (contents->clears && usage >= 0) {
        folder_count_lock(usage, COUNT_OF_BYTES, F_WRLCK, true);
        contents->failure = ftruncate(usage, 0) == 0 ? 0 : errno;
        unlinkat(folder, UNFINISHED_NAME, 0);
    }
    visit_entries(folder, take_entry, contents);
    if (usage >= 0) {
        close(usage);
    }
}

static Quantity show_age(time_t then) {
    static const struct {
        double seconds;
        const char *noun;
    } UNITS[] = {{24 * 3600, "day"}, {3600, "hour"}, {60, "minute"}, {1, "second"}};
    double age = time(NULL) > then ? difftime(time(NULL), then) : 0;
    size_t i = 0;
    while (UNITS[i].seconds > 1 && age < 2 * UNITS[i].seconds) {
        i++;
    }
    return show_counted((uint64_t)(age / UNITS[i].seconds), UNITS[i].noun);
}

static void print_contents(const FolderContents *contents) {
    Quantity results = show_counted(contents->entries, "result");
    Quantity size = show_bytes((double)contents->bytes);
    if (contents->clears) {
        printf("Removed %s, of %s.\n", results.text, size.text);
        return;
    }
    printf("Size: %s in %s\n", size.text, results.text);
    if (contents->entries > 0) {
        printf("Age:  last used %s ago; the oldest result, %s ago\n",
               show_age(contents->newest).text, show_age(contents->oldest).text);
    }
    printf("Hits: %s since the folder was made or cleared\n", show_count(contents->hits).text);
}

static int cache(int argc, char **argv) {
    FolderContents contents = {0};
    while (next_option(argc, argv, &cache_command) != -1) {
        contents.clears = true;
    }
    if (argc - optind != 1) {
        usage_error("name one folder, as you gave it to opscope run --cache");
    }
    Error error;
    int folder = open(argv[optind], O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        print_message("cannot open the folder %s: %s", argv[optind], strerror(errno));
        return EXIT_TROUBLE;
    }
    go_through(folder, &contents);
    close(folder);
    print_contents(&contents);
    if (!output_file_flush(&(OutputFile){.stream = stdout}, &error) ||
        (contents.failure &&
         !fail(&error, "cannot clear all of %s: %s", argv[optind], strerror(contents.failure)))) {
        print_error(&error);
        return EXIT_TROUBLE;
    }
    return EXIT_SUCCESS;
}

const Command cache_command = {
    .name = "cache",
    .summary = "show or empty a cache's folder",
    .usages = {"[--clear] DIR"},
    .about = "Shows the size, the age and the hits of a folder of opscope run --cache.",
    .options =
        (const Option[]){{"clear", CLEAR, .help = "remove its results, and no other file"}, {0}},
    .ending = "Exit status: 0, or 2 for bad usage or a folder that cannot be read or cleared.",
    .main = cache,
};
