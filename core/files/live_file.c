#include "core/files/live_file.h"

#include "core/call/services.h"
#include "core/content/fingerprint.h"
#include "core/trace/detail.h"

#include <sys/stat.h>
#include <unistd.h>

void turn_into_live_folder(Path *path) {
    path_follow_links(path);
    size_t name = (size_t)(base_name(path->text) - path->text);
    size_t length = strlen(path->text + name);
    path_add(path, "..live");
    if (!path->is_too_long) {
        memmove(path->text + name + 1, path->text + name, length);
        path->text[name] = '.';
    }
}

uint64_t own_pid_space(void) {
    char host[256] = "";
    struct stat space = {0};
    gethostname(host, sizeof host - 1);
    stat("/proc/self/ns/pid", &space);
    return fingerprint_bytes(space.st_ino, span_of(host));
}

/* In a class of equal work, one side is long where another is short. */
static uint64_t geometric_mean(uint64_t least, uint64_t most) {
    uint64_t product = (least > 0 ? least : 1) * most;
    uint64_t root = most;
    for (uint64_t next; root > 0 && (next = (root + product / root) / 2) < root;) {
        root = next;
    }
    return root;
}

static Shape middle_of(const Counter *counter, Text *pairs) {
    Shape shape;
    unsigned varying = 0;
    for (size_t i = 0; i < SHAPE_SIDES; i++) {
        *shape_side(&shape, i) = geometric_mean(counter->least[i], counter->most[i]);
        varying |= (unsigned)(counter->least[i] != counter->most[i]) << i;
    }
    if (varying) {
        detail_add(pairs, "varying", SIDE_SETS[varying]);
    }
    return shape;
}

bool take_counter_row(RowBuffer *buffer, Counter *counter, char detail[COUNTER_DETAIL_BYTES],
                      TraceRow *row) {
    uint64_t calls = counter->calls - counter->written_calls;
    uint64_t flops = counter->flops - counter->written_flops;
    uint64_t ns = counter->ns - counter->written_ns;
    if (calls == 0) {
        return false;
    }
    counter->written_calls += calls;
    counter->written_flops += flops;
    counter->written_ns += ns;
    const CounterKey *key = &counter->key;
    *row = (TraceRow){.kind = key->kind == COUNTER_SERVED ? ROW_SERVED : ROW_COUNT,
                      .thread = buffer->state.thread,
                      .id = key->site,
                      .site = {buffer->names + counter->name_at, counter->name_length}};
    Text pairs = {.data = detail, .capacity = COUNTER_DETAIL_BYTES};
    if (row->kind == ROW_SERVED) {
        /* Its figures stay out of the columns, whose sums count each call once. */
        Service service = key->shape.m < SERVICE_COUNT ? (Service)key->shape.m : SERVICE_WHOLE;
        detail_add_number(&pairs, is_served(service) ? "calls" : "missed", calls);
        if (is_served(service)) {
            detail_add_number(&pairs, "saved", ns);
        }
        detail_add(&pairs, "how", SERVICES[service].name);
    } else {
        row->calls = calls;
        row->flops = flops;
        row->ns = ns;
        Shape shape = counts_size_class(key) ? middle_of(counter, &pairs) : key->shape;
        row->m = shape.m;
        row->k = shape.k;
        row->n = shape.n;
    }
    if (key->kind >= COUNTER_TIMED) {
        row->kind = ROW_TIMED;
        row->flags = span_of(WALK_NAMES[key->kind - COUNTER_TIMED]);
    }
    row->detail = (Span){detail, pairs.length};
    return true;
}
