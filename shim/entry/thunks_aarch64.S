#include "shim/entry/thunks.h"

/* "bti c", as every assembler knows it. */
#define LANDING_PAD hint 34

        .macro  function name, visibility
        .globl  \name
        .ifc    \visibility, hidden
        .hidden \name
        .endif
        .type   \name, %function
        .p2align 4
\name:
        .cfi_startproc
        .endm

        .macro  end_function name
        .cfi_endproc
        .size   \name, . - \name
        .endm

        .macro  open_frame size
        stp     x29, x30, [sp, -\size]!
        .cfi_def_cfa_offset \size
        .cfi_offset x29, -\size
        .cfi_offset x30, 8 - \size
        mov     x29, sp
        .cfi_def_cfa_register x29
        .endm

        .macro  close_frame size
        mov     sp, x29
        ldp     x29, x30, [sp], \size
        .cfi_def_cfa sp, 0
        .cfi_restore x29
        .cfi_restore x30
        .endm

/* To the Arguments at x9. The caller's words on the stack start at x10. */
        .macro  save_arguments
        stp     x0, x1, [x9]
        stp     x2, x3, [x9, 16]
        stp     x4, x5, [x9, 32]
        stp     x6, x7, [x9, 48]
        stp     d0, d1, [x9, 64]
        stp     d2, d3, [x9, 80]
        str     x10, [x9, 96]
        .endm

/* From the Arguments at x9. */
        .macro  load_arguments
        ldp     d0, d1, [x9, 64]
        ldp     d2, d3, [x9, 80]
        ldp     x0, x1, [x9]
        ldp     x2, x3, [x9, 16]
        ldp     x4, x5, [x9, 32]
        ldp     x6, x7, [x9, 48]
        .endm

        .text

function thunk_entry, hidden
        adrp    x16, bindings
        add     x16, x16, :lo12:bindings
        mov     x9, BINDING_BYTES
        madd    x16, x17, x9, x16
        ldrb    w9, [x16, IS_TIMED_OFFSET]
        cbnz    w9, timed_entry
        open_frame 128                          /* the frame record, then Arguments */
        add     x9, sp, 16
        add     x10, sp, 128
        save_arguments
        mov     w0, w17
        mov     x1, x9
        mov     x2, x30
        bl      intercept
        cbnz    x1, 1f
        .cfi_remember_state
        close_frame 128
        ret
        .cfi_restore_state
1:      mov     x16, x1
        add     x9, sp, 16
        load_arguments
        close_frame 128
        br      x16
end_function thunk_entry

/* The Binding is at x16. */
function timed_entry, hidden
        open_frame 16
        add     x10, sp, 16
        sub     sp, sp, TIMED_CALL_BYTES
        add     x9, sp, TIMED_ARGUMENTS_OFFSET
        save_arguments
        str     x16, [sp, TIMED_BINDING_OFFSET]
        mov     x0, x16
        mov     x1, sp
        mov     x2, x30
        bl      enter_timed
        mov     w10, w0
        ldr     x16, [sp, TIMED_BINDING_OFFSET]
        ldr     x16, [x16]
        add     x9, sp, TIMED_ARGUMENTS_OFFSET
        load_arguments
        tbnz    w10, 0, 1f
        .cfi_remember_state
        close_frame 16
        br      x16
        .cfi_restore_state
1:      blr     x16
        .globl  timed_return
        .hidden timed_return
timed_return:
        stp     x0, x1, [sp]                    /* the words for the stack are spent */
        stp     q0, q1, [sp, 16]
        mov     x0, sp
        bl      leave_timed
        ldp     x0, x1, [sp]
        ldp     q0, q1, [sp, 16]
        close_frame 16
        ret
end_function timed_entry

function call_function, hidden
        LANDING_PAD
        open_frame 16
        mov     x16, x0
        mov     x9, x1
        add     x3, x2, x3                      /* all words for the stack */
        add     x10, x3, 1                      /* which stays aligned to 16 bytes */
        and     x10, x10, -2
        sub     sp, sp, x10, lsl 3
        ldr     x10, [x9, 96]
        b       3f
1:      mov     x11, 1
        cmp     x3, x2
        b.hs    2f
        ldr     x11, [x10, x3, lsl 3]
2:      str     x11, [sp, x3, lsl 3]
3:      subs    x3, x3, 1
        b.pl    1b
        load_arguments
        blr     x16
        close_frame 16
        ret
end_function call_function

        .irp    name, dlopen, dlsym
function \name, default
        LANDING_PAD
        open_frame 32
        stp     x0, x1, [sp, 16]
        bl      before_\name
        mov     x16, x0
        ldp     x0, x1, [sp, 16]
        close_frame 32
        br      x16
end_function \name
        .endr

/* A section of its own keeps the pool from spreading the other code over more pages. */
        .section .thunks, "ax", %progbits
function thunk_pool, hidden
        .set    index, 0
        .rept   THUNK_COUNT
        LANDING_PAD
        mov     x17, index
        b       thunk_entry
        nop
        .set    index, index + 1
        .endr
end_function thunk_pool

#ifdef __ARM_FEATURE_BTI_DEFAULT
/* Without this note the linker would turn branch protection off for the whole shim. */
        .section .note.gnu.property, "a"
        .p2align 3
        .word   4, 16, 5
        .asciz  "GNU"
        .word   0xc0000000, 4, 1, 0
#endif

        .section .note.GNU-stack, "", %progbits
