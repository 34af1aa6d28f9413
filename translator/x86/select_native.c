// Instructions that an intrinsic asks for by name.
#include "translator/x86/select.h"

// The lengths of strings go in eax and edx. The result is a mask in xmm0, or an index in ecx.
static void native_compare_strings(Selector *selector, const IrInstruction *native, X86Form form,
                                   Value result) {
    bool has_lengths = native->count == 4;
    selector_emit(selector, form);
    x86_fix(selector, result, ROLE_DEFINE,
            form == X86_PCMPESTRM || form == X86_PCMPISTRM ? X86_XMM0 : X86_ECX);
    selector_add_operand(selector, native->list[0], ROLE_USE, REGISTER_ANY, X86_FIELD_REG);
    x86_add_place(selector, x86_in_register(native->list[has_lengths ? 2 : 1]));
    if (has_lengths) {
        x86_fix(selector, native->list[1], ROLE_USE, X86_EAX);
        x86_fix(selector, native->list[3], ROLE_USE, X86_EDX);
    }
}

static void native_emit(Selector *selector, const IrInstruction *native, X86Form form, Value result) {
    const Value *operands = native->list;
    if (form >= X86_PCMPESTRM && form <= X86_PCMPISTRI)
        native_compare_strings(selector, native, form, result);
    else if (form == X86_PTEST)
        x86_emit_rm(selector, form, operands[0], x86_in_register(operands[1]), IR_VECTOR_BYTES);
    else if (form == X86_CRC32_RM8)
        x86_emit_tm(selector, form, result, operands[0], x86_value(selector, operands[1], 1));
    else if (native->count == 2)
        x86_emit_tm(selector, form, result, operands[0], x86_in_register(operands[1]));
    else if (native->opcode == IR_NATIVE)
        x86_emit_dm(selector, form, result, x86_in_register(operands[0]));
    else if (native->count)
        x86_emit_m(selector, form, x86_address(selector, operands[0]));
    else
        selector_emit(selector, form);
}

void x86_select_native(Selector *selector, const IrInstruction *native) {
    X86Form form = native->index % X86_NATIVE_IMMEDIATE;
    bool tests = native->index & X86_NATIVE_TESTS;
    native_emit(selector, native, form,
                tests && form != X86_PTEST ? selector_new_value(selector, TYPE_I32) : selector->current);
    VECTOR_LAST(&selector->machine->instructions).immediate =
        x86_number_reference((uint8_t)(native->index / X86_NATIVE_IMMEDIATE));
    if (!tests)
        return;
    selector_emit(selector, X86_SET_M)->condition =
        (uint8_t)(native->index % X86_NATIVE_TESTS / X86_NATIVE_CONDITION);
    selector_add_operand(selector, selector->current, ROLE_DEFINE, REGISTER_BIT(X86_EAX), X86_FIELD_RM);
}
