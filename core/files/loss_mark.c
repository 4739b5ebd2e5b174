#include "core/files/loss_mark.h"

#include "core/files/marks.h"

#include <sys/stat.h>
#include <unistd.h>

static const char KIND[] = "lost";

/* Ranks start a little apart. A mark from before that is of another run with the same name. */
static const uint64_t SLACK_SECONDS = 60;

/* Until then, a mark is left to its own run. */
static const int64_t SWEEP_AFTER_SECONDS = 3600;

void loss_mark_leave(uint64_t key, TracePlace place, const char *cause) {
    Path text = {0};
    path_add(&text, cause);
    path_add(&text, "\n");
    add_whole_pattern(&text, place);
    MarkPath path = mark_path(KIND, key);
    unlink(path.text);
    (void)!symlink(text.is_too_long ? cause : text.text, path.text);
}

/* Leaves the cause in `text`, and returns the pattern, which may be empty. NULL without a mark. */
static const char *read_mark(uint64_t key, char *text, size_t size) {
    MarkPath path = mark_path(KIND, key);
    ssize_t length = readlink(path.text, text, size - 1);
    if (length <= 0) {
        return NULL;
    }
    text[length] = '\0';
    char *pattern = strchrnul(text, '\n');
    if (*pattern) {
        *pattern++ = '\0';
    }
    return pattern;
}

bool loss_mark_find(const TraceHead *head, RowText *gap) {
    uint64_t key = loss_key(head->run, head->job);
    MarkPath path = mark_path(KIND, key);
    char cause[LONGEST_CAUSE + 1];
    struct stat mark;
    if (!head->has_our_columns || !read_mark(key, cause, sizeof cause) ||
        lstat(path.text, &mark) != 0 ||
        (uint64_t)mark.st_mtime + SLACK_SECONDS < head->began / 1000000000) {
        return false;
    }
    *gap = line_with_pair((TraceRow){.kind = ROW_GAP}, "text", cause);
    return true;
}

static void remove_mark(uint64_t key) {
    MarkPath path = mark_path(KIND, key);
    unlink(path.text);
}

void loss_mark_hand_over(int trace, WriteFunction *write_bytes) {
    TraceHead head = trace_head(trace);
    RowText gap;
    if (loss_mark_find(&head, &gap) && trace_append(trace, span_of(gap.text), write_bytes)) {
        remove_mark(loss_key(head.run, head.job));
    }
}

typedef struct {
    uint64_t key;
    WriteFunction *write_bytes;
    size_t found, told;
} Delivery;

static void deliver(const char *path, void *context) {
    Delivery *delivery = context;
    TraceHead head;
    int trace = trace_open(path, &head);
    if (trace < 0) {
        return;
    }
    RowText gap;
    if (loss_key(head.run, head.job) == delivery->key && loss_mark_find(&head, &gap)) {
        delivery->found++;
        /* A rank may be writing from another host, with which appends do not mix. */
        delivery->told += !(head.rank && trace_has_writers(trace)) &&
                          trace_append(trace, span_of(gap.text), delivery->write_bytes);
    }
    close(trace);
}

bool loss_mark_settle(uint64_t key, TracePlace place, bool is_over, WriteFunction *write_bytes) {
    char cause[2];
    if (!read_mark(key, cause, sizeof cause)) {
        return false;
    }
    Delivery delivery = {.key = key, .write_bytes = write_bytes};
    visit_trace_paths(place, "", deliver, &delivery);
    visit_trace_paths(place, ".old", deliver, &delivery);
    if (delivery.found > 0 ? delivery.told == delivery.found : is_over) {
        remove_mark(key);
    }
    return true;
}

static void sweep(uint64_t key, int64_t age, void *context) {
    char text[PATH_MAX];
    const char *pattern = age > SWEEP_AFTER_SECONDS ? read_mark(key, text, sizeof text) : NULL;
    if (pattern) {
        loss_mark_settle(key, (TracePlace){pattern, ""}, age > LONGEST_RUN_SECONDS,
                         *(WriteFunction **)context);
    }
}

void loss_marks_sweep(WriteFunction *write_bytes) {
    visit_own_marks(KIND, sweep, (void *)&write_bytes);
}
