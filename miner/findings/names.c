#include "miner/findings/names.h"

#include "core/trace/frame_names.h"

#include <inttypes.h>
#include <stdlib.h>

/* Past so many telling frames, a name gets a digest. */
enum { MOST_LIBRARY_FRAMES = 2 };

/* Neighbours in the array whose names are equal so far. */
typedef struct {
    Finding *first;
    size_t count;
} Namesakes;

static char *name_with(const Finding *finding, size_t callers) {
    Text name = {0};
    stack_add_name(&finding->site->stack, callers, &name);
    return text_release(&name);
}

static int by_name_then_flops(const void *left, const void *right) {
    const Site *a = ((const Finding *)left)->site;
    const Site *b = ((const Finding *)right)->site;
    int order = strcmp(((const Finding *)left)->name, ((const Finding *)right)->name);
    order = order ? order : FALLING(a->tally.flops, b->tally.flops);
    return order ? order : RISING(a->key, b->key);
}

/* The findings that share the name of the one at `start`, in an array sorted by name. */
static Namesakes group_at(Finding *findings, size_t count, size_t start) {
    Namesakes group = {findings + start, 1};
    while (start + group.count < count &&
           strcmp(group.first->name, group.first[group.count].name) == 0) {
        group.count++;
    }
    return group;
}

static bool callers_would_split(Namesakes group) {
    if (group.count == 1) {
        return false;
    }
    char *first = name_with(group.first, SIZE_MAX);
    bool differ = false;
    for (size_t i = 1; i < group.count && !differ; i++) {
        char *other = name_with(&group.first[i], SIZE_MAX);
        differ = strcmp(first, other) != 0;
        free(other);
    }
    free(first);
    return differ;
}

/* Gives one more caller to every group that callers can split. False when there is none. */
static bool lengthen_names(Finding *findings, size_t count, size_t callers) {
    bool lengthened = false;
    for (size_t start = 0; start < count;) {
        Namesakes group = group_at(findings, count, start);
        start += group.count;
        if (!callers_would_split(group)) {
            continue;
        }
        for (Finding *finding = group.first; finding < group.first + group.count; finding++) {
            char *longer = name_with(finding, callers);
            lengthened |= strcmp(longer, finding->name) != 0;
            free(finding->name);
            finding->name = longer;
        }
        qsort(group.first, group.count, sizeof *findings, by_name_then_flops);
    }
    return lengthened;
}

static const Frame *first_difference(const Stack *stack, const Stack *other) {
    for (size_t i = 0; i < stack->count; i++) {
        if (i == other->count || stack_key(&(Stack){&stack->frames[i], 1}) !=
                                     stack_key(&(Stack){&other->frames[i], 1})) {
            return &stack->frames[i];
        }
    }
    return NULL;
}

static void add_suffix(Finding *finding, const Stack *plain, bool by_frame) {
    const Stack *stack = &finding->site->stack;
    const Frame *frame = first_difference(stack, plain);
    Text name = {0};
    text_add(&name, finding->name);
    if (by_frame && frame) {
        text_add(&name, " (");
        frame_add_short_name(frame, &name);
        text_add(&name, ")");
    } else {
        text_format(&name, " #%06" PRIx64, stack_key(stack) >> 40);
    }
    free(finding->name);
    finding->name = text_release(&name);
}

/* Paths that differ only inside libraries: the costliest keeps the plain name. */
static void mark_library_differences(Finding *findings, size_t count, bool by_frame) {
    qsort(findings, count, sizeof *findings, by_name_then_flops);
    for (size_t start = 0; start < count;) {
        Namesakes group = group_at(findings, count, start);
        const Stack *plain = &group.first->site->stack;
        start += group.count;
        for (size_t i = 1; i < group.count; i++) {
            if (stack_key(&group.first[i].site->stack) != stack_key(plain)) {
                add_suffix(&group.first[i], plain, by_frame);
            }
        }
    }
}

void name_findings(Finding *findings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        findings[i].name = name_with(&findings[i], 0);
    }
    qsort(findings, count, sizeof *findings, by_name_then_flops);
    for (size_t callers = 1; lengthen_names(findings, count, callers);) {
        callers++;
    }
    for (int round = 0; round <= MOST_LIBRARY_FRAMES; round++) {
        mark_library_differences(findings, count, round < MOST_LIBRARY_FRAMES);
    }
}

void add_site_title(const Finding *finding, Text *title) {
    const Site *site = finding->site;
    text_format(title, "%s [%s%s", finding->name, routine_name(site->routine),
                site->label[0] ? " " : "");
    text_add_printable(title, site->label);
    text_add(title, "]");
}
