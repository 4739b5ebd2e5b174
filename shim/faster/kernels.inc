/* The kernels for one REAL type. BITS is an integer of its size, and EXPONENT masks that part. */
#define Vector NAMED(Vector)
#define Mask NAMED(Mask)
#define Tile NAMED(Tile)
#define LANES (VECTOR_BYTES / (int64_t)sizeof(REAL))

typedef REAL Vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
typedef BITS Mask __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

INLINE bool NAMED(is_clear)(Mask mask) {
    BITS any = 0;
    UNROLLED for (int64_t lane = 0; lane < LANES; lane++) {
        any |= mask[lane];
    }
    return any == 0;
}

INLINE Mask NAMED(not_finite)(Vector numbers) {
    return ((Mask)numbers & EXPONENT) == EXPONENT;
}

/* The lanes from `count` on are zero. */
INLINE Vector NAMED(gather)(const REAL *first, int64_t step, int64_t count) {
    Vector numbers = {0};
    UNROLLED for (int64_t lane = 0; lane < LANES; lane++) {
        numbers[lane] = lane < count ? first[lane * step] : 0;
    }
    return numbers;
}

static bool NAMED(are_finite)(const void *start, int64_t count) {
    const REAL *numbers = start;
    Mask found = {0};
    int64_t i = 0;
    _Pragma("GCC unroll 4") for (; i + LANES <= count; i += LANES) {
        found |= NAMED(not_finite)(*(const Vector *)(numbers + i));
    }
    return NAMED(is_clear)(found | NAMED(not_finite)(NAMED(gather)(numbers + i, 1, count - i)));
}

static int64_t NAMED(skip_zeros)(const void *start, int64_t count) {
    typedef BITS __attribute__((may_alias, aligned(1))) Bits;
    const BITS unsigned_part = EXPONENT | (EXPONENT - 1);
    const Bits *bits = start;
    int64_t i = 0;
    for (; i + 4 * LANES <= count; i += 4 * LANES) {
        const Mask *block = (const Mask *)(bits + i);
        __builtin_prefetch((const char *)block + 2048);
        __builtin_prefetch((const char *)block + 2048 + 64);
        if (!NAMED(is_clear)((block[0] | block[1] | block[2] | block[3]) & unsigned_part)) {
            break;
        }
    }
    while (i < count && (bits[i] & unsigned_part) == 0) {
        i++;
    }
    return i;
}

/* Some rows of a, whose whole vectors can be read, by some columns of b. */
typedef struct {
    const REAL *a, *b;
    REAL *c;
    int64_t a_step, b_row_step, b_column_step, c_step;
    int64_t rows, depth;
    REAL alpha, beta;
} Tile;

/* Adding 0 gives an empty sum the sign that libraries give it. */
INLINE void NAMED(store)(REAL *c, int64_t count, Vector sum, REAL alpha, REAL beta) {
    if (count >= LANES) {
        *(Vector *)c = beta == 0 ? alpha * sum + 0 : alpha * sum + beta * *(Vector *)c;
        return;
    }
    Vector result = alpha * sum + beta * NAMED(gather)(c, 1, beta == 0 ? 0 : count);
    UNROLLED for (int64_t lane = 0; lane < LANES - 1; lane++) {
        if (lane < count) {
            c[lane] = result[lane];
        }
    }
}

INLINE Mask NAMED(multiply_tile)(const Tile *tile, int64_t first, int vectors, int columns) {
    Vector sums[TILE_COLUMNS][TILE_VECTORS] = {{{0}}};
    const REAL *a = tile->a;
    const REAL *b = tile->b + first * tile->b_column_step;
    for (int64_t i = tile->depth; i > 0; i--, a += tile->a_step, b += tile->b_row_step) {
        UNROLLED for (int column = 0; column < columns; column++) {
            UNROLLED for (int part = 0; part < vectors; part++) {
                sums[column][part] += ((const Vector *)a)[part] * b[column * tile->b_column_step];
            }
        }
    }
    Mask found = {0};
    UNROLLED for (int column = 0; column < columns; column++) {
        UNROLLED for (int part = 0; part < vectors; part++) {
            found |= NAMED(not_finite)(sums[column][part]);
            NAMED(store)
            (tile->c + (first + column) * tile->c_step + part * LANES,
             part + 1 < vectors ? LANES : tile->rows - part * LANES, sums[column][part], tile->alpha,
             tile->beta);
        }
    }
    return found;
}

/* Two tiles of four columns are quicker than one of six and one of two. */
INLINE Mask NAMED(multiply_tiles)(Tile tile, int64_t columns, int vectors) {
    Mask found = {0};
    int64_t first = 0;
    for (; columns - first >= TILE_COLUMNS && columns - first != 7 && columns - first != 8;
         first += TILE_COLUMNS) {
        found |= NAMED(multiply_tile)(&tile, first, vectors, TILE_COLUMNS);
    }
    for (; columns - first >= 4 && columns - first != 5; first += 4) {
        found |= NAMED(multiply_tile)(&tile, first, vectors, 4);
    }
    switch (columns - first) {
    case 5:
        return found | NAMED(multiply_tile)(&tile, first, vectors, 5);
    case 3:
        return found | NAMED(multiply_tile)(&tile, first, vectors, 3);
    case 2:
        return found | NAMED(multiply_tile)(&tile, first, vectors, 2);
    case 1:
        return found | NAMED(multiply_tile)(&tile, first, vectors, 1);
    default:
        return found;
    }
}

/* Rows that are not whole vectors in place are packed first. */
INLINE Mask NAMED(multiply_strip)(Tile tile, int64_t a_row_step, int64_t columns, int vectors,
                                  Vector *packed) {
    bool is_whole = tile.rows == vectors * LANES;
    if (a_row_step != 1 || !is_whole) {
        for (int64_t i = 0; i < tile.depth; i++) {
            UNROLLED for (int part = 0; part < vectors; part++) {
                const REAL *first = tile.a + i * tile.a_step + part * LANES * a_row_step;
                packed[i * vectors + part] =
                    is_whole || part + 1 < vectors
                        ? NAMED(gather)(first, a_row_step, LANES)
                        : NAMED(gather)(first, a_row_step, tile.rows - part * LANES);
            }
        }
        tile.a = (const REAL *)packed;
        tile.a_step = vectors * LANES;
    }
    return NAMED(multiply_tiles)(tile, columns, vectors);
}

static bool NAMED(multiply)(const Product *product) {
    const Matrix *a = &product->a;
    const Matrix *b = &product->b;
    const Matrix *c = &product->c;
    const int64_t cached = CACHED_BYTES / sizeof(REAL);
    int64_t deepest = (a->row_step == 1 && a->columns * a->column_step > cached) ||
                              (b->row_step != 1 && b->rows * b->row_step > cached)
                          ? MOST_STREAMS
                          : DEEPEST;
    int64_t widest = c->rows > c->columns && c->rows * c->columns > cached ? 2 * TILE_COLUMNS : WIDEST;
    _Alignas(VECTOR_BYTES) Vector packed[DEEPEST * TILE_VECTORS];
    Tile tile = {.a_step = a->column_step,
                 .b_row_step = b->row_step,
                 .b_column_step = b->column_step,
                 .c_step = c->column_step};
    memcpy(&tile.alpha, product->alpha.bits, sizeof(REAL));
    memcpy(&tile.beta, product->beta.bits, sizeof(REAL));
    Mask found = {0};
    for (int64_t i = 0; i < a->columns; i += deepest, tile.beta = 1) {
        tile.depth = least(deepest, a->columns - i);
        for (int64_t column = 0; column < c->columns; column += widest) {
            int64_t columns = least(widest, c->columns - column);
            tile.b = (const REAL *)b->data + i * b->row_step + column * b->column_step;
            for (int64_t row = 0; row < c->rows; row += TILE_VECTORS * LANES) {
                tile.rows = least(TILE_VECTORS * LANES, c->rows - row);
                tile.a = (const REAL *)a->data + row * a->row_step + i * a->column_step;
                tile.c = (REAL *)c->data + row + column * c->column_step;
                found |= tile.rows > LANES
                             ? NAMED(multiply_strip)(tile, a->row_step, columns, 2, packed)
                             : NAMED(multiply_strip)(tile, a->row_step, columns, 1, packed);
            }
        }
    }
    return NAMED(is_clear)(found);
}

INLINE void NAMED(write_row)(const PanelProduct *product, int64_t row, const Vector *sums) {
    const Matrix *c = &product->c;
    int64_t parts = 1 + is_complex(c->precision);
    REAL beta = (REAL)product->beta;
    REAL *target = (REAL *)c->data + row * c->row_step * parts;
    if (c->column_step == 1) {
        for (int64_t i = 0; i < c->columns * parts; i += LANES) {
            NAMED(store)(target + i, c->columns * parts - i, sums[i / LANES], 1, beta);
        }
        return;
    }
    const REAL *sum = (const REAL *)sums;
    for (int64_t column = 0; column < c->columns; column++, target += c->column_step * parts) {
        for (int64_t part = 0; part < parts; part++) {
            target[part] = *sum++ + (beta == 0 ? 0 : beta * target[part]);
        }
    }
}

static void NAMED(multiply_panel)(const PanelProduct *product) {
    enum { ROW_VECTORS = PANEL_BYTES / VECTOR_BYTES };
    const Term *first = product->terms;
    for (int64_t row = 0; row < product->c.rows; row++) {
        _Alignas(VECTOR_BYTES) Vector whole[ROW_VECTORS];
        const Term *term = first;
        for (int start = 0; start < ROW_VECTORS; start += PANEL_VECTORS) {
            Vector sums[PANEL_VECTORS] = {{0}};
            for (term = first; term < product->end && term->row == row; term++) {
                const Vector *from =
                    (const Vector *)product->panel + (size_t)term->panel_row * ROW_VECTORS + start;
                UNROLLED for (int i = 0; i < PANEL_VECTORS; i++) {
                    sums[i] += (REAL)term->value * from[i];
                }
            }
            UNROLLED for (int i = 0; i < PANEL_VECTORS; i++) {
                whole[start + i] = sums[i];
            }
        }
        NAMED(write_row)(product, row, whole);
        first = term;
    }
}

#undef LANES
#undef Tile
#undef Mask
#undef Vector
#undef NAMED
#undef EXPONENT
#undef BITS
#undef REAL
