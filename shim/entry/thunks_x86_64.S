#include "shim/entry/thunks.h"

#include <cet.h>

        .macro  function name, visibility
        .globl  \name
        .ifc    \visibility, hidden
        .hidden \name
        .endif
        .type   \name, @function
        .p2align 4
\name:
        .cfi_startproc
        .endm

        .macro  end_function name
        .cfi_endproc
        .size   \name, . - \name
        .endm

        .macro  open_frame
        push    %rbp
        .cfi_def_cfa_offset 16
        .cfi_offset %rbp, -16
        mov     %rsp, %rbp
        .cfi_def_cfa_register %rbp
        .endm

        .macro  close_frame
        leave
        .cfi_def_cfa %rsp, 8
        .cfi_restore %rbp
        .endm

        .text

function thunk_entry, hidden
        open_frame
        sub     $80, %rsp                       /* Registers */
        mov     %rdi, 0(%rsp)
        mov     %rsi, 8(%rsp)
        mov     %rdx, 16(%rsp)
        mov     %rcx, 24(%rsp)
        mov     %r8, 32(%rsp)
        mov     %r9, 40(%rsp)
        movsd   %xmm0, 48(%rsp)
        movsd   %xmm1, 56(%rsp)
        movsd   %xmm2, 64(%rsp)
        movsd   %xmm3, 72(%rsp)
        mov     %r11d, %edi
        mov     %rsp, %rsi
        lea     16(%rbp), %rdx
        mov     8(%rbp), %rcx
        call    intercept
        close_frame
        ret
end_function thunk_entry

function call_function, hidden
        open_frame
        mov     %rdi, %r11
        mov     %rsi, %r10
        test    $1, %dl                         /* keep the stack aligned to 16 bytes */
        jz      2f
        cmp     $6, %rdx
        jbe     3f
        push    $0
1:      push    -8(%r10, %rdx, 8)
        dec     %rdx
2:      cmp     $6, %rdx
        ja      1b
3:      movsd   0(%rcx), %xmm0
        movsd   8(%rcx), %xmm1
        movsd   16(%rcx), %xmm2
        movsd   24(%rcx), %xmm3
        mov     0(%r10), %rdi
        mov     8(%r10), %rsi
        mov     16(%r10), %rdx
        mov     24(%r10), %rcx
        mov     32(%r10), %r8
        mov     40(%r10), %r9
        call    *%r11
        close_frame
        ret
end_function call_function

        .irp    name, dlopen, dlsym
function \name, default
        endbr64
        open_frame
        push    %rdi
        push    %rsi
        call    before_\name
        pop     %rsi
        pop     %rdi
        close_frame
        jmp     *%rax
end_function \name
        .endr

/* A section of its own keeps the pool from spreading the other code over more pages. */
        .section .thunks, "ax", @progbits
function thunk_pool, hidden
        .set    index, 0
        .rept   THUNK_COUNT
        endbr64
        mov     $index, %r11d
        jmp     thunk_entry
        int3
        .set    index, index + 1
        .endr
end_function thunk_pool

        .section .note.GNU-stack, "", @progbits
