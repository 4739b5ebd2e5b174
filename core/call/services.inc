/* What opscope-run can do with a call: SERVICE(id, its name in a trace, level, words for people).
 * Of the reasons for not serving it, a later one says more. */
/* clang-format off */
SERVICE(TOO_SMALL, "too-small", SAME_BITS, "too small to gain")
SERVICE(UNCACHEABLE, "uncacheable", SAME_BITS, "cannot be cached, and no faster way")
SERVICE(NEW, "new", SAME_BITS, "never repeated so far, and no faster way")
SERVICE(NOT_KEPT, "not-kept", SAME_BITS, "repeated, but not kept yet")
SERVICE(EVICTED, "evicted", SAME_BITS, "repeated, but evicted, or there was no room")
SERVICE(UNSUITED, "unsuited", SAME_BITS, "no faster way for these values")
SERVICE(NEEDS_EQUIVALENT, "needs-equivalent", SAME_BITS, "not allowed without --allow-equivalent")
SERVICE(NEEDS_ROUNDING, "needs-rounding", SAME_BITS, "not allowed without --allow-rounding")

SERVICE(WHOLE, "whole", SAME_BITS, "a repeat, from the cache")
SERVICE(FACTORS, "factors", SAME_BITS, "from a kept factorization")
SERVICE(LINES, "lines", ROUNDING, "from kept rows or columns")

SERVICE(FILL, "fill", SAME_BITS, "as a fill")
SERVICE(SPARSE, "sparse", ROUNDING, "by the non-zeros of a factor")
SERVICE(VECTOR, "vector", ROUNDING, "by gemv")
SERVICE(GRAM, "gram", ROUNDING, "by syrk or herk")
SERVICE(KERNEL, "kernel", ROUNDING, "by a kernel for small sides")
SERVICE(TRIANGLE, "triangle", ROUNDING, "by substitution")
SERVICE(SYEVD, "syevd", EQUIVALENT, "by syevd or heevd")
SERVICE(TALL, "tall", EQUIVALENT, "by CholeskyQR2")
SERVICE(GESDD, "gesdd", EQUIVALENT, "by gesdd")
/* clang-format on */
