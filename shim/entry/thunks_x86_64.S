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

/* To the Arguments at this place in the frame. */
        .macro  save_arguments at
        mov     %rdi, \at + 0(%rsp)
        mov     %rsi, \at + 8(%rsp)
        mov     %rdx, \at + 16(%rsp)
        mov     %rcx, \at + 24(%rsp)
        mov     %r8, \at + 32(%rsp)
        mov     %r9, \at + 40(%rsp)
        movsd   %xmm0, \at + 48(%rsp)
        movsd   %xmm1, \at + 56(%rsp)
        movsd   %xmm2, \at + 64(%rsp)
        movsd   %xmm3, \at + 72(%rsp)
        lea     16(%rbp), %rax
        mov     %rax, \at + 80(%rsp)
        .endm

/* From the Arguments at r10. */
        .macro  load_arguments
        movsd   48(%r10), %xmm0
        movsd   56(%r10), %xmm1
        movsd   64(%r10), %xmm2
        movsd   72(%r10), %xmm3
        mov     0(%r10), %rdi
        mov     8(%r10), %rsi
        mov     16(%r10), %rdx
        mov     24(%r10), %rcx
        mov     32(%r10), %r8
        mov     40(%r10), %r9
        .endm

/* The first step of is_passed_over, for a gemm whose Binding is at r10. Saving the registers for
 * C would add a twentieth to the smallest products. `form` is the second half of SmallCalls. */
        .macro  pass_over_small form, m, n, k
        cmpl    $\form, SMALL_CALLS_OFFSET + 4(%r10)
        jne     1f
        movl    \m, %eax
        imull   \n, %eax
        jo      2f
        imull   \k, %eax
        jo      2f
        cmp     SMALL_CALLS_OFFSET(%r10), %eax
        jae     2f
        jmp     *(%r10)
1:
        .endm

        .text

function thunk_entry, hidden
        imul    $BINDING_BYTES, %r11d, %r10d
        lea     bindings(%rip), %rax
        add     %rax, %r10
        pass_over_small 0x00050403, %ecx, %r8d, %r9d            /* CBLAS */
        pass_over_small 0x01040302, (%rdx), (%rcx), (%r8)       /* Fortran */
        cmpb    $0, IS_TIMED_OFFSET(%r10)
        jne     timed_entry
2:      open_frame
        sub     $96, %rsp                       /* Arguments */
        save_arguments 0
        mov     %r11d, %edi
        mov     %rsp, %rsi
        mov     8(%rbp), %rdx
        call    intercept
        test    %rdx, %rdx
        jnz     1f
        .cfi_remember_state
        close_frame
        ret
        .cfi_restore_state
1:      mov     %rdx, %r11
        mov     %rsp, %r10
        load_arguments
        close_frame
        jmp     *%r11
end_function thunk_entry

/* The Binding is at r10. A short vector is passed over before anything is saved. */
function timed_entry, hidden
        mov     %edi, %eax
        cmpl    $0, SMALL_CALLS_OFFSET(%r10)
        je      2f
        cmpb    $0, SMALL_CALLS_OFFSET + 7(%r10)
        je      1f
        mov     (%rdi), %eax
1:      cmp     SMALL_CALLS_OFFSET(%r10), %eax
        jge     2f
        jmp     *(%r10)
2:      open_frame
        sub     $TIMED_CALL_BYTES, %rsp
        save_arguments TIMED_ARGUMENTS_OFFSET
        mov     %r10, TIMED_BINDING_OFFSET(%rsp)
        mov     %r10, %rdi
        mov     %rsp, %rsi
        mov     8(%rbp), %rdx
        call    enter_timed
        mov     TIMED_BINDING_OFFSET(%rsp), %r11
        lea     TIMED_ARGUMENTS_OFFSET(%rsp), %r10
        load_arguments
        test    %al, %al
        jnz     3f
        .cfi_remember_state
        close_frame
        jmp     *(%r11)
        .cfi_restore_state
3:      call    *(%r11)
        .globl  timed_return
        .hidden timed_return
timed_return:
        mov     %rax, 0(%rsp)                   /* the words for the stack are spent */
        mov     %rdx, 8(%rsp)
        movaps  %xmm0, 16(%rsp)
        movaps  %xmm1, 32(%rsp)
        mov     %rsp, %rdi
        call    leave_timed
        mov     0(%rsp), %rax
        mov     8(%rsp), %rdx
        movaps  16(%rsp), %xmm0
        movaps  32(%rsp), %xmm1
        close_frame
        ret
end_function timed_entry

function call_function, hidden
        open_frame
        mov     %rdi, %r11
        mov     %rsi, %r10
        lea     (%rdx, %rcx), %eax              /* keep the stack aligned to 16 bytes */
        test    $1, %al
        jz      2f
        push    $0
        jmp     2f
1:      push    $1
2:      dec     %rcx
        jns     1b
        mov     80(%r10), %rax
        jmp     4f
3:      push    (%rax, %rdx, 8)
4:      dec     %rdx
        jns     3b
        load_arguments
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
