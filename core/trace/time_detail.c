#include "core/trace/time_detail.h"

const NumberKey CLOCK_KEYS[] = {
    {"running", offsetof(ClockDetail, running_ns), UINT64_MAX},
    {"delayed", offsetof(ClockDetail, delayed_ns), UINT64_MAX},
    {"threads", offsetof(ClockDetail, threads), UINT32_MAX},
    {"all_running", offsetof(ClockDetail, all_running_ns), UINT64_MAX},
    {"all_delayed", offsetof(ClockDetail, all_delayed_ns), UINT64_MAX},
    {"idle", offsetof(ClockDetail, idle_ns), UINT64_MAX},
    {0},
};

const NumberKey INTERLUDE_KEYS[] = {
    {"after", offsetof(Interlude, after), UINT64_MAX},
    {"time", offsetof(Interlude, ns), UINT64_MAX},
    {"brief", offsetof(Interlude, brief_ns), UINT64_MAX},
    {"brief_calls", offsetof(Interlude, brief_calls), UINT64_MAX},
    {0},
};
