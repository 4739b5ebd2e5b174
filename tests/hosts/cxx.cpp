// A C++ caller: mangled names, exceptions through BLAS, and the loader busy on other threads.

#include "opscope.h"
#include "scenario.h"

#include <atomic>
#include <dlfcn.h>
#include <stdexcept>
#include <string>
#include <thread>

// As Octave's handler does.
extern "C" void xerbla_(const char *routine, const int *, size_t) {
    throw std::invalid_argument(std::string(routine, 5));
}

extern "C" void sgemm_(const char *, const char *, const int *, const int *, const int *,
                       const float *, const float *, const int *, const float *, const int *,
                       const float *, float *, const int *, size_t, size_t);

namespace model {
template <typename Scalar> struct Layer {
    __attribute__((noinline)) void forward(int seed) const {
        multiply(seed);       // site: forward
        __asm__ volatile(""); // no tail call, which would leave no frame
    }
};
} // namespace model

static void layers(const char *) {
    for (int i = 0; i < 5; i++)
        model::Layer<float>().forward(0);
}

static void throwing_handler(const char *) {
    const int negative = -1, one = 1;
    float value = 0;
    for (int seed = 0; seed < 3; seed++) {
        try {
            sgemm_("N", "N", &negative, &one, &one, &value, &value, &one, &value, &one, &value,
                   &value, &one, 1, 1);
        } catch (const std::invalid_argument &error) {
            printf("caught %s\n", error.what());
        }
        model::Layer<float>().forward(seed);
    }
}

// Each of the 2^depth paths is a new site, which the shim must ask the loader about.
__attribute__((noinline)) static void call_by_every_path(int depth) {
    if (depth == 0)
        return multiply(0);
    call_by_every_path(depth - 1);
    call_by_every_path(depth - 1);
}

// The library multiplies in its constructor, that is, under the loader's lock.
static void beside_loader(const char *library) {
    std::atomic<bool> done{false};
    std::thread thrower([&] {
        while (!done) {
            try {
                throw std::runtime_error("expected");
            } catch (const std::runtime_error &) {
                std::this_thread::yield();
            }
        }
    });
    std::thread loader([&] {
        opscope_label("loader");
        for (int i = 0; i < 200; i++) {
            void *handle = dlopen(library, RTLD_NOW);
            require(handle != nullptr && dlclose(handle) == 0, "loading");
        }
    });
    std::thread other([] { call_by_every_path(8); });
    call_by_every_path(8);
    other.join();
    loader.join();
    done = true;
    thrower.join();
}

int main(int argc, char **argv) {
    static const scenario scenarios[] = {
        {"layers", layers},
        {"throwing_handler", throwing_handler},
        {"beside_loader", beside_loader},
        {nullptr, nullptr},
    };
    return run_scenario(scenarios, argc, argv);
}
