/* Choosing some rows and columns of an operand, and reading where they cross. */
#ifndef OPSCOPE_CORE_CONTENT_SKETCH_GRID_H
#define OPSCOPE_CORE_CONTENT_SKETCH_GRID_H

#include "core/call/operand.h"

/* Row or column numbers in rising order, in an array that the user of the axis owns. */
typedef struct {
    uint64_t *places;
    size_t count;
} Axis;

/* Spreads `wanted` of `total` places in strips of `strip` neighbours, or takes all if there are no
 * more. The choice depends on the arguments alone. `places` needs room for the smaller number. */
Axis axis_spread(uint64_t *places, uint64_t total, size_t wanted, size_t strip);

static inline Axis axis_part(Axis axis, size_t first, size_t count) {
    return (Axis){axis.places + first, count};
}

/* Writes the elements row after row, a complex one as two numbers. */
void grid_read(const Operand *operand, Axis rows, Axis columns, double *scalars);

/* A power of two that brings this magnitude near 1, so that fourth powers stay in range. */
double scale_to_unit(double magnitude);

#endif
