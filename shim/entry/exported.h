/* The few names that the shim offers the loader. */
#ifndef OPSCOPE_SHIM_ENTRY_EXPORTED_H
#define OPSCOPE_SHIM_ENTRY_EXPORTED_H

#define EXPORTED __attribute__((visibility("default")))

/* A sanitizer's runtime calls some of them while it starts, when its checks would crash. */
#define UNINSTRUMENTED __attribute__((no_sanitize("address", "thread")))

#endif
