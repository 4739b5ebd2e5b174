#include "core/base/text.h"
#include "core/cache/memory_room.h"
#include "core/cache/options.h"
#include "core/cache/private_folder.h"
#include "core/machine/machine.h"
#include "tests/unit/seeded.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void sizes_are_read_as_people_write_them(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint64_t bytes;
    } good[] = {{"1", 1},
                {"64k", 65536},
                {"512M", 536870912},
                {"512mb", 536870912},
                {"2 GiB", 1U << 31},
                {"1.5G", 1610612736},
                {"1T", 1ULL << 40},
                {"100B", 100}};
    static const char *const bad[] = {"",    "0",     "M",           "-1",
                                      "1e3", "1,5G",  "1.2.3",       "0.1",
                                      "5 X", "1G 2M", "9999999999T", "99999999999999999999999"};
    uint64_t bytes;
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        assert_true(parse_size(good[i].text, &bytes));
        assert_int_equal(bytes, good[i].bytes);
    }
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_false(parse_size(bad[i], &bytes));
    }
}

static void put(const char *root, const char *folder, const char *name, const char *content) {
    Text path = {0};
    const char *cause;
    text_format(&path, "%s/%s", root, folder);
    close(open_private_folder(text_string(&path), &cause));
    text_format(&path, "/%s", name);
    FILE *file = fopen(text_string(&path), "w");
    assert_true(file && fputs(content, file) >= 0 && fclose(file) == 0);
    text_free(&path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void expect_room(const char *root, uint64_t bytes, bool is_short) {
    MemoryRoom room = memory_room(root);
    assert_int_equal(room.bytes, bytes);
    assert_int_equal(room.is_short, is_short);
}

static void the_tightest_limit_counts(void **state) {
    (void)state;
    char root[] = "/tmp/opscope-room-XXXXXX";
    assert_non_null(mkdtemp(root));
    put(root, "proc", "meminfo", "MemTotal: 8000 kB\nMemFree: 1 kB\nMemAvailable: 1100 kB\n");
    expect_room(root, 8192000, false);
    put(root, "proc", "meminfo", "MemTotal: 8000 kB\nMemAvailable: 900 kB\n");
    expect_room(root, 8192000, true);
    put(root, "proc", "meminfo", "MemTotal: 8000 kB\nMemAvailable: 7000 kB\n");

    put(root, "proc/self", "cgroup", "0::/job/step\n");
    put(root, "sys/fs/cgroup/job/step", "memory.max", "max\n");
    put(root, "sys/fs/cgroup/job", "memory.max", "4000000\n");
    put(root, "sys/fs/cgroup/job", "memory.stat", "active_anon 3999999\nanon 100\nfile 3900000\n");
    expect_room(root, 4000000, false);
    put(root, "sys/fs/cgroup/job", "memory.stat", "anon 3600000\n");
    expect_room(root, 4000000, true);

    put(root, "sys/fs/cgroup/job", "memory.stat", "anon 100\nshmem_thp 0\nshmem 3600000\n");
    expect_room(root, 4000000, true);
    put(root, "sys/fs/cgroup/job", "memory.stat", "anon 100\nshmem 900\n");
    put(root, "sys/fs/cgroup/job/step", "memory.high", "3000000\n");
    expect_room(root, 3000000, false);
    put(root, "sys/fs/cgroup/job", "memory.max", "2500000\n");
    assert_int_equal(memory_room(root).spare, 2499000);
    assert_int_equal(memory_room(root).to_keep, 312500);

    /* The first version, in a container that sees only its own group. */
    put(root, "proc/self", "cgroup", "5:cpu:/other\n4:memory:/docker/abc\n0::/\n");
    put(root, "sys/fs/cgroup/memory", "memory.limit_in_bytes", "2000000\n");
    expect_room(root, 2000000, false);
    put(root, "sys/fs/cgroup/memory", "memory.stat", "total_rss 900000\ntotal_shmem 900000\n");
    expect_room(root, 2000000, true);

    put(root, "proc/self", "cgroup", "");
    put(root, "proc", "meminfo", "MemTotal: 8000 kB\nMemAvailable: 7000 kB\nCommitLimit: 256 kB\n");
    expect_room(root, 8192000, false);
    put(root, "proc/sys/vm", "overcommit_memory", "2\n");
    expect_room(root, 262144, false);
    assert_int_equal(memory_room(root).to_keep, 1024);
    assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH), 0);
}

static void the_tightest_quota_of_processors_counts(void **state) {
    (void)state;
    char root[] = "/tmp/opscope-quota-XXXXXX";
    assert_non_null(mkdtemp(root));
    put(root, "proc/self", "cgroup", "3:cpu,cpuacct:/old\n0::/job/step\n");
    put(root, "sys/fs/cgroup/job/step", "cpu.max", "max 100000\n");
    put(root, "sys/fs/cgroup/cpu/old", "cpu.cfs_quota_us", "-1\n");
    put(root, "sys/fs/cgroup/cpu/old", "cpu.cfs_period_us", "50000\n");
    assert_int_equal(machine_survey(root).quota, 0);
    put(root, "sys/fs/cgroup/job", "cpu.max", "250000 100000\n");
    assert_int_equal(machine_survey(root).quota, 2500);
    put(root, "sys/fs/cgroup/cpu/old", "cpu.cfs_quota_us", "25000\n");
    assert_int_equal(machine_survey(root).quota, 500);
    assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sizes_are_read_as_people_write_them),
                                       cmocka_unit_test(the_tightest_limit_counts),
                                       cmocka_unit_test(the_tightest_quota_of_processors_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
