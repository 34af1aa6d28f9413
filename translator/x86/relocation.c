#include "translator/x86/relocation.h"

#include <elf.h>

// X(type, suffix)
#define X86_32_RELOCATIONS(X) \
    X(R_386_32, "") \
    X(R_386_PC32, "") \
    X(R_386_PLT32, "@PLT") \
    X(R_386_GOTOFF, "@GOTOFF") \
    X(R_386_GOTPC, "") \
    X(R_386_GOT32X, "@GOT") \
    X(R_386_TLS_GD, "@tlsgd") \
    X(R_386_TLS_LE, "@ntpoff") \
    X(R_386_TLS_IE, "@indntpoff") \
    X(R_386_TLS_GOTIE, "@gotntpoff")

#define X86_64_RELOCATIONS(X) \
    X(R_X86_64_64, "") \
    X(R_X86_64_32, "") \
    X(R_X86_64_32S, "") \
    X(R_X86_64_PC32, "") \
    X(R_X86_64_PLT32, "@PLT") \
    X(R_X86_64_REX_GOTPCRELX, "@GOTPCREL") \
    X(R_X86_64_TLSGD, "@tlsgd") \
    X(R_X86_64_TPOFF32, "@tpoff") \
    X(R_X86_64_GOTTPOFF, "@gottpoff")

#define X(type, suffix) [type] = #type,
const char *const x86_32_relocation_names[] = {X86_32_RELOCATIONS(X)};
const char *const x86_64_relocation_names[] = {X86_64_RELOCATIONS(X)};
#undef X

const char *x86_relocation_suffix(X86Mode mode, unsigned type) {
#define X(type, suffix) [type] = (suffix),
    static const char *const narrow[] = {X86_32_RELOCATIONS(X)}, *const wide[] = {X86_64_RELOCATIONS(X)};
#undef X
    return (mode.word == 8 ? wide : narrow)[type];
}

static uint8_t relocation_type_32(bool is_position_independent, ReferenceKind kind, X86Use use) {
    switch (kind) {
    case REFERENCE_THREAD_OFFSET: return R_386_TLS_LE;
    case REFERENCE_THREAD_DESCRIPTOR: return R_386_TLS_GD;
    case REFERENCE_THREAD_SLOT: return is_position_independent ? R_386_TLS_GOTIE : R_386_TLS_IE;
    case REFERENCE_SYMBOL_SLOT: return use == X86_USE_CALL ? R_386_PLT32 : R_386_GOT32X;
    case REFERENCE_SLOT_TABLE: return R_386_GOTPC;
    default:
        if (use == X86_USE_RELATIVE || use == X86_USE_CALL)
            return R_386_PC32;
        return is_position_independent ? R_386_GOTOFF : R_386_32;
    }
}

static uint8_t relocation_type_64(ReferenceKind kind, X86Use use) {
    static const uint8_t plain[] = {[X86_USE_SIGNED] = R_X86_64_32S,
                                    [X86_USE_UNSIGNED] = R_X86_64_32,
                                    [X86_USE_RELATIVE] = R_X86_64_PC32,
                                    [X86_USE_CALL] = R_X86_64_PLT32,
                                    [X86_USE_POINTER] = R_X86_64_64};
    switch (kind) {
    case REFERENCE_THREAD_OFFSET: return R_X86_64_TPOFF32;
    case REFERENCE_THREAD_DESCRIPTOR: return R_X86_64_TLSGD;
    case REFERENCE_THREAD_SLOT: return R_X86_64_GOTTPOFF;
    case REFERENCE_SYMBOL_SLOT: return use == X86_USE_CALL ? R_X86_64_PLT32 : R_X86_64_REX_GOTPCRELX;
    default: return plain[use];
    }
}

void x86_make_fixup(X86Mode mode, const Reference *target, X86Use use, Fixup *fixup) {
    ReferenceKind kind = target->kind;
    *fixup = (Fixup){.type = mode.word == 8 ? relocation_type_64(kind, use)
                                            : relocation_type_32(mode.is_position_independent, kind, use),
                     .name = kind == REFERENCE_SLOT_TABLE ? "_GLOBAL_OFFSET_TABLE_" : NULL};
    fixup->target = *target;
    // The type now says what is wanted of the symbol.
    if ((kind >= REFERENCE_THREAD_OFFSET && kind <= REFERENCE_THREAD_DESCRIPTOR) ||
        kind == REFERENCE_SYMBOL_SLOT || kind == REFERENCE_SLOT_TABLE)
        fixup->target.kind = REFERENCE_SYMBOL;
}
