/* The values of settings, which the shim and opscope-run must read alike. */
#ifndef OPSCOPE_CORE_CACHE_OPTIONS_H
#define OPSCOPE_CORE_CACHE_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

/* For anything but "" and "0". */
bool is_switched_on(const char *value);

/* Of a value of OPSCOPE_CACHE. */
bool turns_cache_on(const char *value);
bool names_folder(const char *value);

/* Reads "65536", "512M", "1.5 GiB" or "64kb", in powers of 1,024. False for anything else, and for
 * less than a byte. */
bool parse_size(const char *text, uint64_t *bytes);

#endif
