#include "miner/run/bare_trace.h"

#include "core/files/permissions.h"
#include "core/trace/detail.h"
#include "core/trace/routine_list.h"
#include "miner/base/memory.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* As the shim does, it takes the permissions of the trace that it replaces. */
static int create(const char *name) {
    Path path = {0};
    Path old;
    path_add(&path, name);
    path_follow_links(&path);
    add_old_path(&old, name);
    bool follows = access(old.text, F_OK) == 0;
    int trace = open(path.text, O_RDWR | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC,
                     follows ? S_IRUSR | S_IWUSR : 0666);
    if (trace >= 0 && follows) {
        copy_permissions(old.text, trace);
    }
    return trace;
}

int bare_trace_create(const char *path, const TraceHead *head, const char *program) {
    Text detail = {0};
    text_format(&detail, "format=%d.%d run=%016" PRIx64, TRACE_MAJOR_VERSION, TRACE_MINOR_VERSION,
                head->run);
    detail_add_number(&detail, "began", head->began);
    detail_add(&detail, "opscope", OPSCOPE_VERSION);
    detail_add(&detail, "program", program);
    detail_add_number(&detail, "pid", head->pid);
    detail_add(&detail, "host", head->host);
    routine_list_encode(&(RoutineList){0}, &detail);
    Text rows = {0};
    text_add(&rows, trace_header());
    text_add_row(&rows,
                 &(TraceRow){.kind = ROW_PROCESS, .process = 1, .detail = text_span(&detail)});
    text_add_row(&rows, &(TraceRow){.kind = ROW_END, .process = 1});
    int trace = create(path);
    if (trace >= 0 && write(trace, rows.data, rows.length) != (ssize_t)rows.length) {
        unlink(path);
        close(trace);
        trace = -1;
    }
    text_free(&detail);
    text_free(&rows);
    return trace;
}
