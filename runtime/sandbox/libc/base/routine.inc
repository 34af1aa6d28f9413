// What the targets' assembly shares. It defines what C cannot say: the jumps, and the floating-point state.
//
// The buffer of __builtin_setjmp holds the frame pointer, where to resume, and the stack pointer. The caller
// stores the first and the last, and expects no other register to survive. There are no signal masks, so
// sigsetjmp is setjmp.
//
// For the unwinder on x86, __sandbox_save_registers is setjmp too, and __sandbox_land is a longjmp that leaves a
// third argument in edx.

    // Indirect branches reach only the starts of bundles.
    .macro routine names:vararg
    .p2align BUNDLE_SHIFT
    .irp name, \names
    .weak \name
    .type \name, %function
\name:
    .endr
    .endm

    .text
    .bundle_align_mode BUNDLE_SHIFT
