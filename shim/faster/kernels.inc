/* The kernels for one REAL type. BITS is an integer of its size, EXPONENT masks that part, and
 * FUSED and BROADCAST are x86's instructions. */
#define Vector NAMED(Vector)
#define Stored NAMED(Stored)
#define Mask NAMED(Mask)
#define Tile NAMED(Tile)
#define LANES (VECTOR_BYTES / (int64_t)sizeof(REAL))

/* Sums of the second type would not stay in registers. */
typedef REAL Vector __attribute__((vector_size(VECTOR_BYTES)));
typedef REAL Stored __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
typedef BITS Mask __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

INLINE bool NAMED(is_clear)(Mask mask) {
#ifdef __AVX2__
    return _mm256_testz_si256((__m256i)mask, (__m256i)mask);
#else
    BITS any = 0;
    UNROLLED for (int64_t lane = 0; lane < LANES; lane++) {
        any |= mask[lane];
    }
    return any == 0;
#endif
}

/* Left to the compiler, the same sum would be fused in one tile and not in another. */
INLINE Vector NAMED(multiply_add)(Vector a, REAL b, Vector c) {
#ifdef __AVX2__
    return FUSED(a, BROADCAST(b), c);
#else
    return a * b + c;
#endif
}

INLINE Mask NAMED(not_finite)(Vector numbers) {
    return ((Mask)numbers & EXPONENT) == EXPONENT;
}

/* The lanes from `count` on repeat the first, so that they raise no flag of their own. */
INLINE Vector NAMED(gather)(const REAL *first, int64_t step, int64_t count) {
    Vector numbers = {0};
    UNROLLED for (int64_t lane = 0; lane < LANES; lane++) {
        numbers[lane] = first[lane < count ? lane * step : 0];
    }
    return numbers;
}

static bool NAMED(are_finite)(const void *start, int64_t count) {
    const REAL *numbers = start;
    Mask found = {0};
    int64_t i = 0;
    _Pragma("GCC unroll 4") for (; i + LANES <= count; i += LANES) {
        found |= NAMED(not_finite)(*(const Stored *)(numbers + i));
    }
    if (i < count) {
        found |= NAMED(not_finite)(NAMED(gather)(numbers + i, 1, count - i));
    }
    return NAMED(is_clear)(found);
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
    bool adds;
    uintptr_t to_saved; /* from c to where it is saved */
} Tile;

INLINE void NAMED(scatter)(REAL *first, int64_t count, Vector numbers) {
    if (count >= LANES) {
        *(Stored *)first = numbers;
        return;
    }
    UNROLLED for (int64_t lane = 0; lane < LANES - 1; lane++) {
        if (lane < count) {
            first[lane] = numbers[lane];
        }
    }
}

INLINE Vector NAMED(load)(const REAL *first, int64_t count) {
    return count >= LANES ? (Vector)(*(const Stored *)first) : NAMED(gather)(first, 1, count);
}

/* Adding 0 gives an empty sum the sign that libraries give it. */
INLINE void NAMED(store_tile)(const Tile *tile, int64_t first, int vectors, int columns,
                              Vector sums[TILE_COLUMNS][TILE_VECTORS], int64_t rows, bool adds) {
    REAL *c = tile->c + first * tile->c_step;
    UNROLLED for (int column = 0; column < columns; column++, c += tile->c_step) {
        UNROLLED for (int part = 0; part < vectors; part++) {
            int64_t count = part + 1 < vectors ? LANES : rows - part * LANES;
            Vector added = {0};
            if (adds) {
                added = NAMED(load)(c + part * LANES, count);
                NAMED(scatter)((REAL *)((uintptr_t)c + tile->to_saved) + part * LANES, count, added);
                added *= tile->beta;
            }
            NAMED(scatter)(c + part * LANES, count, NAMED(multiply_add)(sums[column][part], tile->alpha, added));
        }
    }
}

INLINE Mask NAMED(multiply_tile)(const Tile *tile, int64_t first, int vectors, int columns) {
    Vector sums[TILE_COLUMNS][TILE_VECTORS];
    UNROLLED for (int column = 0; column < columns; column++) {
        sums[column][0] = sums[column][1] = (Vector){0};
    }
    const REAL *a = tile->a;
    const REAL *b = tile->b + first * tile->b_column_step;
    const char *ahead = (const char *)(b + PREFETCHED_COLUMNS * tile->b_column_step);
    for (int64_t i = tile->depth; i > 0; i--, a += tile->a_step, b += tile->b_row_step) {
        __builtin_prefetch(ahead);
        ahead += TILE_COLUMNS * sizeof(REAL);
        UNROLLED for (int column = 0; column < columns; column++) {
            UNROLLED for (int part = 0; part < vectors; part++) {
                sums[column][part] = NAMED(multiply_add)(((const Stored *)a)[part], b[column * tile->b_column_step], sums[column][part]);
            }
        }
    }
    Mask found = {0};
    UNROLLED for (int column = 0; column < columns; column++) {
        UNROLLED for (int part = 0; part < vectors; part++) {
            found |= NAMED(not_finite)(sums[column][part]);
        }
    }
    if (tile->rows == vectors * LANES && tile->adds) {
        NAMED(store_tile)(tile, first, vectors, columns, sums, vectors * LANES, true);
    } else if (tile->rows == vectors * LANES) {
        NAMED(store_tile)(tile, first, vectors, columns, sums, vectors * LANES, false);
    } else {
        NAMED(store_tile)(tile, first, vectors, columns, sums, tile->rows, tile->adds);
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

/* The first rows of a block of the product. Those that are not whole vectors in place are packed. */
INLINE bool NAMED(multiply_strip)(const Product *product, const Block *block, int vectors) {
    const Matrix *a = &product->a;
    const Matrix *b = &product->b;
    const Matrix *c = &product->c;
    Tile tile = {(const REAL *)a->data + block->row * a->row_step + block->first * a->column_step,
                 (const REAL *)b->data + block->first * b->row_step + block->column * b->column_step,
                 (REAL *)c->data + block->row + block->column * c->column_step,
                 a->column_step,
                 b->row_step,
                 b->column_step,
                 c->column_step,
                 least(vectors * LANES, c->rows - block->row),
                 block->depth,
                 .beta = 1};
    memcpy(&tile.alpha, product->alpha.bits, sizeof(REAL));
    if (block->first == 0) {
        memcpy(&tile.beta, product->beta.bits, sizeof(REAL));
        tile.to_saved = product->saved ? (uintptr_t)product->saved - (uintptr_t)c->data : 0;
    }
    tile.adds = tile.beta != 0;
    Vector packed[DEEPEST * TILE_VECTORS];
    bool is_whole = tile.rows == vectors * LANES;
    if (a->row_step != 1 || !is_whole) {
        for (int64_t i = 0; i < tile.depth; i++) {
            UNROLLED for (int part = 0; part < vectors; part++) {
                const REAL *first = tile.a + i * tile.a_step + part * LANES * a->row_step;
                packed[i * vectors + part] =
                    is_whole || part + 1 < vectors
                        ? NAMED(gather)(first, a->row_step, LANES)
                        : NAMED(gather)(first, a->row_step, tile.rows - part * LANES);
            }
        }
        tile.a = (const REAL *)packed;
        tile.a_step = vectors * LANES;
    }
    return NAMED(is_clear)(NAMED(multiply_tiles)(tile, block->columns, vectors));
}

__attribute__((noinline)) static bool NAMED(multiply_narrow)(const Product *product,
                                                             const Block *block) {
    return NAMED(multiply_strip)(product, block, 1);
}

__attribute__((noinline)) static bool NAMED(multiply_wide)(const Product *product,
                                                           const Block *block) {
    return NAMED(multiply_strip)(product, block, TILE_VECTORS);
}

INLINE bool NAMED(multiply_block)(const Product *product, Block block) {
    bool is_finite = true;
    for (; product->c.rows - block.row > LANES; block.row += TILE_VECTORS * LANES) {
        is_finite &= NAMED(multiply_wide)(product, &block);
    }
    return (block.row >= product->c.rows || NAMED(multiply_narrow)(product, &block)) && is_finite;
}

__attribute__((noinline)) static bool NAMED(multiply_blocks)(const Product *product) {
    const Matrix *a = &product->a;
    const Matrix *b = &product->b;
    const Matrix *c = &product->c;
    const int64_t cached = KERNEL_CACHED_BYTES / sizeof(REAL);
    int64_t deepest = (a->row_step == 1 && a->columns * a->rows > cached) ||
                              (b->row_step != 1 && b->rows * b->columns > cached)
                          ? MOST_STREAMS
                          : DEEPEST;
    int64_t widest = c->rows <= TILE_VECTORS * LANES ? c->columns : WIDEST;
    bool is_finite = true;
    for (int64_t i = 0; i < a->columns; i += deepest) {
        for (int64_t column = 0; column < c->columns; column += widest) {
            is_finite &= NAMED(multiply_block)(
                product, (Block){0, column, least(widest, c->columns - column), i,
                                 least(deepest, a->columns - i)});
        }
    }
    return is_finite;
}

static bool NAMED(multiply)(const Product *product) {
    return product->a.columns <= MOST_STREAMS && product->c.columns <= WIDEST
               ? NAMED(multiply_block)(product, (Block){0, 0, product->c.columns, 0, product->a.columns})
               : NAMED(multiply_blocks)(product);
}

INLINE void NAMED(write_row)(const PanelProduct *product, int64_t row, const Vector *sums) {
    const Matrix *c = &product->c;
    int64_t parts = 1 + is_complex(c->precision);
    REAL beta = (REAL)product->beta;
    REAL *target = (REAL *)c->data + row * c->row_step * parts;
    if (c->column_step == 1) {
        for (int64_t i = 0; i < c->columns * parts; i += LANES) {
            int64_t count = c->columns * parts - i;
            Vector sum = sums[i / LANES];
            if (beta != 0) {
                sum += beta * NAMED(load)(target + i, count);
            }
            NAMED(scatter)(target + i, count, sum);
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
        Vector whole[ROW_VECTORS];
        const Term *term = first;
        for (int start = 0; start < ROW_VECTORS; start += PANEL_VECTORS) {
            Vector sums[PANEL_VECTORS] = {{0}};
            for (term = first; term < product->end && term->row == row; term++) {
                const Stored *from =
                    (const Stored *)product->panel + (size_t)term->panel_row * ROW_VECTORS + start;
                UNROLLED for (int i = 0; i < PANEL_VECTORS; i++) {
                    sums[i] = NAMED(multiply_add)(from[i], (REAL)term->value, sums[i]);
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
#undef Stored
#undef Vector
#undef NAMED
#undef BROADCAST
#undef FUSED
#undef EXPONENT
#undef BITS
#undef REAL
