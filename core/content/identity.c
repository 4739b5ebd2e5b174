#include "core/content/identity.h"

#include "core/base/mix.h"
#include "core/content/identity_words.h"

enum { PROBED = 6 };

static const char *element_at(const Operand *operand, uint64_t row, uint64_t column) {
    uint64_t line = operand->by_rows ? row : column;
    uint64_t offset = operand->by_rows ? column : row;
    bool is_stored =
        operand->part == PART_WHOLE || (offset < line) == (operand->part == PART_UP_TO_DIAGONAL);
    size_t size = element_size(operand->precision);
    return operand_line(operand, is_stored ? line : offset) + (is_stored ? offset : line) * size;
}

static uint64_t probe_elements(const Operand *operand, bool transposed, bool is_exact) {
    /* In 256ths of each side. One is on the diagonal, which programs like to add to. */
    static const uint8_t places[PROBED][2] = {{0, 0},     {37, 201}, {101, 19},
                                              {149, 233}, {197, 83}, {255, 131}};
    uint64_t rows = transposed ? operand_columns(operand) : operand_rows(operand);
    uint64_t columns = transposed ? operand_rows(operand) : operand_columns(operand);
    uint64_t probe = rows << 32 ^ columns;
    for (size_t i = 0; i < PROBED; i++) {
        uint64_t row = places[i][0] * rows >> 8;
        uint64_t column = places[i][1] * columns >> 8;
        const char *element =
            element_at(operand, transposed ? column : row, transposed ? row : column);
        uint64_t word = identity_word(element, operand->precision);
        if (is_exact) {
            memcpy(&word, element, scalar_size(operand->precision));
        }
        probe = (probe ^ probe >> 29) * 0x9e3779b97f4a7c15U + word;
    }
    return nonzero(scramble(probe));
}

uint64_t identity_probe(const Operand *operand, bool transposed) {
    return probe_elements(operand, transposed, false);
}

uint64_t identity_exact_probe(const Operand *operand, bool transposed) {
    return probe_elements(operand, transposed, true);
}

/* Each scrambled element counts with the weights of its row and of its column, multiplied. */
uint64_t identity_digest(const VectorPath *path, const Operand *operand) {
    uint64_t digest = 0;
    for (uint64_t line = 0; line < operand->lines; line++) {
        uint64_t sum;
        if (operand->part == PART_WHOLE) {
            sum = path->weigh_line(operand, line, 0, operand->length);
        } else {
            bool is_before = operand->part == PART_UP_TO_DIAGONAL;
            sum = path->weigh_line(operand, line, line, line + 1) +
                  2 * path->weigh_line(operand, line, is_before ? 0 : line + 1,
                                       is_before ? line : operand->length);
        }
        digest += sum * identity_weight((uint32_t)line);
    }
    return nonzero(digest);
}
