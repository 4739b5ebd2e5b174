#include "shim/host/machine.h"

#include "core/base/mix.h"
#include "core/content/fingerprint.h"
#include "shim/host/settings.h"

#include <gnu/libc-version.h>
#include <stdatomic.h>
#include <sys/auxv.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

static uint64_t identify(void) {
    uint64_t identity = fingerprint_bytes(settings.cache.tunables, span_of(gnu_get_libc_version()));
#ifdef __x86_64__
    /* Vendor, model, features and brand. The second word of leaf 1 names the core. */
    static const unsigned leaves[] = {0, 1, 7, 0x80000002, 0x80000003, 0x80000004};
    for (size_t i = 0; i < sizeof leaves / sizeof *leaves; i++) {
        unsigned words[4] = {0};
        __get_cpuid_count(leaves[i], 0, &words[0], &words[1], &words[2], &words[3]);
        words[1] = leaves[i] == 1 ? 0 : words[1];
        identity = fingerprint_bytes(identity, (Span){(const char *)words, sizeof words});
    }
#else
    uint64_t model = 0;
    if (getauxval(AT_HWCAP) & HWCAP_CPUID) {
        __asm__ volatile("mrs %0, midr_el1" : "=r"(model));
    }
    identity = mix(mix(mix(identity, model), getauxval(AT_HWCAP)), getauxval(AT_HWCAP2));
#endif
    return identity;
}

/* Asking is slow in a virtual machine. */
uint64_t machine_identity(void) {
    static _Atomic(uint64_t) known;
    known = known ? known : identify();
    return known;
}
