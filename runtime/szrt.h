// What the translator and its runtime agree on. Helpers follow the C calling convention, and their names
// start with __Sz_.
#ifndef RUNTIME_SZRT_H
#define RUNTIME_SZRT_H

// The operations of __Sz_atomic_update, numbered as in LLVM's bitcode.
typedef enum SzrtAtomicOperation {
    SZRT_ATOMIC_EXCHANGE,
    SZRT_ATOMIC_ADD,
    SZRT_ATOMIC_SUBTRACT,
    SZRT_ATOMIC_AND,
    SZRT_ATOMIC_NAND,
    SZRT_ATOMIC_OR,
    SZRT_ATOMIC_XOR,
    SZRT_ATOMIC_SIGNED_MAXIMUM,
    SZRT_ATOMIC_SIGNED_MINIMUM,
    SZRT_ATOMIC_UNSIGNED_MAXIMUM,
    SZRT_ATOMIC_UNSIGNED_MINIMUM,
    SZRT_ATOMIC_OPERATIONS,
} SzrtAtomicOperation;

#endif
