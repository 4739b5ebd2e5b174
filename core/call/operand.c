#include "core/call/operand.h"

void operand_stored_bytes(const Operand *operand, uint64_t line, Span pieces[2]) {
    size_t size = element_size(operand->precision);
    const char *start = operand_line(operand, line);
    if (operand->part == PART_WHOLE || line >= operand->length) {
        pieces[0] = (Span){start, operand->length * size};
        pieces[1] = (Span){start, 0};
        return;
    }
    Span diagonal = {start + line * size, size};
    if (operand->fill == FILL_UNIT) {
        diagonal.length = 0;
    } else if (operand->fill == FILL_HERMITIAN) {
        diagonal.length = scalar_size(operand->precision);
    }
    if (operand->part == PART_UP_TO_DIAGONAL) {
        pieces[0] = (Span){start, line * size};
        pieces[1] = diagonal;
    } else {
        pieces[0] = diagonal;
        pieces[1] = (Span){diagonal.data + size, (operand->length - line - 1) * size};
    }
}

static Element load_element(const Operand *operand, uint64_t line, uint64_t offset) {
    Precision precision = operand->precision;
    const char *address = operand_line(operand, line) + offset * element_size(precision);
    Element element = {load_scalar(address, precision), 0};
    if (is_complex(precision) && !(operand->fill == FILL_HERMITIAN && line == offset)) {
        element.imaginary = load_scalar(address + scalar_size(precision), precision);
    }
    return element;
}

Element operand_element(const Operand *operand, uint64_t row, uint64_t column) {
    uint64_t line = operand->by_rows ? row : column;
    uint64_t offset = operand->by_rows ? column : row;
    if (operand->part == PART_WHOLE) {
        return load_element(operand, line, offset);
    }
    if (line == offset) {
        return operand->fill == FILL_UNIT ? (Element){1, 0} : load_element(operand, line, offset);
    }
    if ((offset < line) == (operand->part == PART_UP_TO_DIAGONAL)) {
        return load_element(operand, line, offset);
    }
    if (operand->fill == FILL_ZERO || operand->fill == FILL_UNIT) {
        return (Element){0, 0};
    }
    uint64_t mirror_line = offset;
    uint64_t mirror_offset = line;
    Element mirrored = load_element(operand, mirror_line, mirror_offset);
    if (operand->fill == FILL_HERMITIAN) {
        mirrored.imaginary = -mirrored.imaginary;
    }
    return mirrored;
}

static bool is_blank(Span bytes) {
    return bytes.length == 0 ||
           (bytes.data[0] == 0 && memcmp(bytes.data, bytes.data + 1, bytes.length - 1) == 0);
}

bool operand_is_zero(const Operand *operand) {
    for (uint64_t line = 0; line < operand->lines; line++) {
        Span pieces[2];
        operand_stored_bytes(operand, line, pieces);
        if (!is_blank(pieces[0]) || !is_blank(pieces[1])) {
            return false;
        }
    }
    return true;
}
