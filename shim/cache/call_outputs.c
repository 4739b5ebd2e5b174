#include "shim/cache/call_outputs.h"

#include "shim/cache/store.h"

void outputs_add(Outputs *outputs, const Operand *operand) {
    Operand *item = &outputs->items[outputs->count++];
    *item = *operand;
    /* herk sets the diagonal's imaginary parts to zero. */
    item->fill = item->fill == FILL_HERMITIAN ? FILL_SYMMETRIC : item->fill;
    outputs->bytes += room_for(item);
}

static void add_bytes(Outputs *outputs, const void *data, size_t bytes) {
    if (data && bytes > 0) {
        uint64_t words = bytes / sizeof(float);
        outputs_add(outputs, &(Operand){.data = data,
                                        .lines = 1,
                                        .length = words,
                                        .stride = (int64_t)words,
                                        .precision = PRECISION_S,
                                        .access = ACCESS_WRITTEN});
    }
}

static bool is_covered(const Outputs *outputs, const Operand *spoiled) {
    for (const Operand *item = outputs->items; item < outputs->items + outputs->count; item++) {
        if (item->data == spoiled->data && item->part == PART_WHOLE &&
            item->lines == spoiled->lines && item->length == spoiled->length) {
            return true;
        }
    }
    return false;
}

static void list_operands(const Request *request, size_t count, Outputs *outputs) {
    const Call *call = request->call;
    outputs->count = outputs->bytes = 0;
    add_bytes(outputs, call->info, integer_size(request->dialect));
    for (const Operand *operand = &call->operands[ROLE_OUT]; operand < call->operands + count;
         operand++) {
        if (operand->access & ACCESS_WRITTEN ||
            (operand->access == ACCESS_WORK && !is_covered(outputs, operand))) {
            outputs_add(outputs, operand);
        }
    }
}

void outputs_list(const Request *request, Outputs *outputs) {
    const Call *call = request->call;
    list_operands(request, call->operand_count, outputs);
    for (size_t i = 0; i < call->work_count; i++) {
        add_bytes(outputs, call->work[i].data, call->work[i].reported_bytes);
    }
}

void outputs_list_settled(const Request *request, Outputs *outputs) {
    if (request->call->settled_count > 0) {
        list_operands(request, request->call->settled_count, outputs);
    } else {
        outputs_list(request, outputs);
    }
}

/* An array can be two outputs, of which the second is the larger. */
Operand outputs_view(const Outputs *outputs, const char *block, const Operand *operand) {
    Operand view = *operand;
    for (const Operand *item = outputs->items; item < outputs->items + outputs->count;
         block += room_for(item++)) {
        if (item->data == operand->data && item->lines >= operand->lines &&
            item->length >= operand->length) {
            view.data = block;
            view.stride = (int64_t)item->length;
        }
    }
    return view;
}

typedef enum { SAVE, RESTORE, COMPARE } Transfer;

static inline bool transfer_piece(Transfer transfer, Span host, char *copy) {
    if (transfer == SAVE) {
        memcpy(copy, host.data, host.length);
    } else if (transfer == RESTORE) {
        memcpy((char *)host.data, copy, host.length);
    }
    return transfer != COMPARE || memcmp(copy, host.data, host.length) == 0;
}

static bool transfer_operand(Transfer transfer, const Operand *operand, char *copy) {
    if (operand_is_packed(operand)) {
        return transfer_piece(transfer, (Span){operand->data, operand_bytes(operand)}, copy);
    }
    bool equal = true;
    for (uint64_t line = 0; line < operand->lines; line++) {
        Span pieces[2];
        operand_stored_bytes(operand, line, pieces);
        for (size_t i = 0; i < 2; i++) {
            equal &= transfer_piece(transfer, pieces[i],
                                    copy + (pieces[i].data - operand_line(operand, line)));
        }
        copy += operand->length * element_size(operand->precision);
    }
    return equal;
}

static bool transfer_all(Transfer transfer, const Outputs *outputs, char *block) {
    bool equal = true;
    for (size_t i = 0; i < outputs->count; block += room_for(&outputs->items[i++])) {
        equal &= transfer_operand(transfer, &outputs->items[i], block);
    }
    return equal;
}

void outputs_save(const Outputs *outputs, char *block) {
    transfer_all(SAVE, outputs, block);
}

char *outputs_copy(const Outputs *outputs) {
    char *block = buffer_new(outputs->bytes);
    if (block) {
        outputs_save(outputs, block);
    }
    return block;
}

void outputs_restore(const Outputs *outputs, const char *block) {
    transfer_all(RESTORE, outputs, (char *)block);
}

bool outputs_equal(const Outputs *outputs, const char *block) {
    return transfer_all(COMPARE, outputs, (char *)block);
}
