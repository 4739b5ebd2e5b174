/* A Euclidean norm whose squares neither overflow nor underflow. */
#ifndef OPSCOPE_CORE_BASE_NORM_H
#define OPSCOPE_CORE_BASE_NORM_H

/* A zeroed one is of no numbers. */
typedef struct {
    double largest, squares; /* the latter in units of the former */
} Norm;

static inline void norm_add(Norm *norm, double value) {
    double size = __builtin_fabs(value);
    if (size > norm->largest) {
        double ratio = norm->largest / size;
        *norm = (Norm){size, 1 + norm->squares * ratio * ratio};
    } else if (size != 0) {
        double ratio = size / norm->largest;
        norm->squares += ratio * ratio;
    }
}

static inline double norm_of(Norm norm) {
    return norm.largest * __builtin_sqrt(norm.squares);
}

#endif
