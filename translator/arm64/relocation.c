// Which relocation an instruction needs for what its immediate refers to.
#include "translator/arm64/encode.h"

#include <elf.h>

// X(type, prefix)
// clang-format off
#define RELOCATIONS(X) \
    X(R_AARCH64_ABS64, "") \
    X(R_AARCH64_ABS32, "") \
    X(R_AARCH64_PREL32, "") \
    X(R_AARCH64_CALL26, "") \
    X(R_AARCH64_JUMP26, "") \
    X(R_AARCH64_ADR_PREL_PG_HI21, "") \
    X(R_AARCH64_ADD_ABS_LO12_NC, ":lo12:") \
    X(R_AARCH64_LDST8_ABS_LO12_NC, ":lo12:") \
    X(R_AARCH64_LDST16_ABS_LO12_NC, ":lo12:") \
    X(R_AARCH64_LDST32_ABS_LO12_NC, ":lo12:") \
    X(R_AARCH64_LDST64_ABS_LO12_NC, ":lo12:") \
    X(R_AARCH64_LDST128_ABS_LO12_NC, ":lo12:") \
    X(R_AARCH64_ADR_GOT_PAGE, ":got:") \
    X(R_AARCH64_LD64_GOT_LO12_NC, ":got_lo12:") \
    X(R_AARCH64_TLSLE_ADD_TPREL_HI12, ":tprel_hi12:") \
    X(R_AARCH64_TLSLE_ADD_TPREL_LO12_NC, ":tprel_lo12_nc:") \
    X(R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21, ":gottprel:") \
    X(R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC, ":gottprel_lo12:") \
    X(R_AARCH64_TLSDESC_ADR_PAGE21, ":tlsdesc:") \
    X(R_AARCH64_TLSDESC_LD64_LO12, ":tlsdesc_lo12:") \
    X(R_AARCH64_TLSDESC_ADD_LO12, ":tlsdesc_lo12:") \
    X(R_AARCH64_TLSDESC_CALL, ".tlsdesccall ")
// clang-format on

#define X(type, prefix) [type] = #type,
const char *const a64_relocation_names[] = {RELOCATIONS(X)};
#undef X

const char *a64_relocation_prefix(RelocationType type) {
#define X(type, prefix) [type] = (prefix),
    static const char *const prefixes[] = {RELOCATIONS(X)};
#undef X
    return prefixes[type];
}

static RelocationType relocation_of_place(const A64Instruction *instruction) {
    static const RelocationType accesses[] = {R_AARCH64_LDST8_ABS_LO12_NC, R_AARCH64_LDST16_ABS_LO12_NC,
                                              R_AARCH64_LDST32_ABS_LO12_NC, R_AARCH64_LDST64_ABS_LO12_NC,
                                              R_AARCH64_LDST128_ABS_LO12_NC};
    switch (instruction->form) {
    case A64_BL: return R_AARCH64_CALL26;
    case A64_B: return R_AARCH64_JUMP26;
    case A64_ADRP: return R_AARCH64_ADR_PREL_PG_HI21;
    case A64_ADD_NUMBER: return R_AARCH64_ADD_ABS_LO12_NC;
    default: return accesses[instruction->size];
    }
}

RelocationType a64_relocation(const A64Instruction *instruction) {
    A64Form form = instruction->form;
    switch (instruction->immediate.kind) {
    case REFERENCE_SYMBOL_SLOT: return form == A64_ADRP ? R_AARCH64_ADR_GOT_PAGE : R_AARCH64_LD64_GOT_LO12_NC;
    case REFERENCE_THREAD_OFFSET:
        return instruction->amount ? R_AARCH64_TLSLE_ADD_TPREL_HI12 : R_AARCH64_TLSLE_ADD_TPREL_LO12_NC;
    case REFERENCE_THREAD_SLOT:
        return form == A64_ADRP ? R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 : R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC;
    case REFERENCE_THREAD_DESCRIPTOR:
        return form == A64_ADRP  ? R_AARCH64_TLSDESC_ADR_PAGE21
               : form == A64_LDR ? R_AARCH64_TLSDESC_LD64_LO12
               : form == A64_BLR ? R_AARCH64_TLSDESC_CALL
                                 : R_AARCH64_TLSDESC_ADD_LO12;
    default: return relocation_of_place(instruction);
    }
}
