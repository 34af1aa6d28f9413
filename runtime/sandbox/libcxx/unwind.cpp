// The unwinder of the Itanium C++ ABI, for x86. Every frame in a sandbox is the translator's, so it reads
// only what translator/emit/dwarf.c writes. It runs inside the sandbox, and enters a landing pad as longjmp
// would.
#include "runtime/sandbox/libcxx/tables.h"

#include <stdlib.h>
#include <unwind.h>

// By DWARF's numbers. r15 is the sandbox's base, which no frame saves.
#ifdef __x86_64__
typedef uint64_t UnwindWord;
enum { UNWIND_FRAME_POINTER = 6, UNWIND_RETURN_ADDRESS = 16 };
static const uint8_t UNWIND_KEPT[] = {3, 12, 13, 14};
#else
typedef uint32_t UnwindWord;
enum { UNWIND_FRAME_POINTER = 5, UNWIND_RETURN_ADDRESS = 8 };
static const uint8_t UNWIND_KEPT[] = {3, 6, 7};
#endif

enum {
    CFA_NOP = 0x00,
    CFA_ADVANCE_1 = 0x02,
    CFA_ADVANCE_2 = 0x03,
    CFA_ADVANCE_4 = 0x04,
    CFA_REMEMBER = 0x0a,
    CFA_RESTORE = 0x0b,
    CFA_DEFINE = 0x0c,
    CFA_DEFINE_REGISTER = 0x0d,
    CFA_DEFINE_OFFSET = 0x0e,
    CFA_ADVANCE = 0x40, // this and the next have an operand in their low bits
    CFA_SAVED = 0x80,
    CFA_OPERAND = 0x3f,
};

// Laid out as setjmp's buffer is.
struct UnwindRegisters {
    uintptr_t frame, place, stack;
    UnwindWord kept[sizeof UNWIND_KEPT];
};

// The frame's address is a register plus an offset. A register is saved so many words below it; 0 if it is
// not.
struct UnwindRules {
    uint32_t base, offset;
    uint32_t depths[UNWIND_RETURN_ADDRESS + 1];
};

struct _Unwind_Context {
    UnwindRegisters registers;
    UnwindRules rules;
    uintptr_t function, handlers;
    _Unwind_Personality_Fn personality;
    uintptr_t exception, selector; // for the landing pad
};

// The linker's .eh_frame_hdr: the functions in ascending order, by distances from its own start.
struct UnwindIndex {
    uint32_t encodings, frames, count;
    struct Entry {
        uint32_t function, description;
    } entries[];
};

extern "C" {
extern const UnwindIndex __eh_frame_hdr_start;
void __sandbox_save_registers(UnwindRegisters *registers);
[[noreturn]] void __sandbox_land(const UnwindRegisters *registers, uintptr_t exception, uintptr_t selector);
}

// Follows the instructions that describe the first `reach` bytes of a function.
static void unwind_interpret(UnwindRules *rules, const uint8_t *next, const uint8_t *end, uint32_t reach) {
    UnwindRules remembered = *rules;
    for (uint32_t at = 0; next < end && at < reach;) {
        uint8_t code = *next++;
        switch (code > CFA_OPERAND ? code & ~CFA_OPERAND : code) {
        case CFA_NOP: break;
        case CFA_ADVANCE: at += code & CFA_OPERAND; break;
        case CFA_ADVANCE_1: at += tables_read(&next, 1); break;
        case CFA_ADVANCE_2: at += tables_read(&next, 2); break;
        case CFA_ADVANCE_4: at += tables_read(&next, 4); break;
        case CFA_REMEMBER: remembered = *rules; break;
        case CFA_RESTORE: *rules = remembered; break;
        case CFA_DEFINE: rules->base = tables_read_unsigned(&next); [[fallthrough]];
        case CFA_DEFINE_OFFSET: rules->offset = tables_read_unsigned(&next); break;
        case CFA_DEFINE_REGISTER: rules->base = tables_read_unsigned(&next); break;
        case CFA_SAVED: rules->depths[code & CFA_OPERAND] = tables_read_unsigned(&next); break;
        default: abort();
        }
    }
}

// The description of the last function that starts before `place`, or NULL.
static const uint8_t *unwind_find(uintptr_t place) {
    const UnwindIndex *index = &__eh_frame_hdr_start;
    uint32_t low = 0, high = index->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if ((uintptr_t)index + index->entries[middle].function < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? (const uint8_t *)((uintptr_t)index + index->entries[low - 1].description) : NULL;
}

// Reads what several functions share: a length, an identifier, a version, "zR" or "zPLR", three bytes that
// the target decides, and the data that those letters announce.
static void unwind_read_common(_Unwind_Context *context, const uint8_t *next) {
    uint32_t length = tables_read(&next, 4);
    const uint8_t *end = next + length;
    const char *augmentation = (const char *)next + 5;
    next = (const uint8_t *)augmentation + strlen(augmentation) + 1 + 3;
    uint32_t data_size = tables_read_unsigned(&next);
    const uint8_t *personality = next + 1;
    context->personality =
        augmentation[1] == 'P' ? *(_Unwind_Personality_Fn *)tables_read_relative(&personality) : NULL;
    context->rules = {};
    unwind_interpret(&context->rules, next + data_size, end, UINT32_MAX);
}

// Fills in all that follows from the registers. False if no table covers the frame.
static bool unwind_describe(_Unwind_Context *context) {
    const uint8_t *next = unwind_find(context->registers.place);
    if (!next)
        return false;
    uint32_t length = tables_read(&next, 4);
    const uint8_t *start = next;
    unwind_read_common(context, start - tables_read(&next, 4));
    context->function = tables_read_relative(&next);
    uint32_t reach = context->registers.place - context->function;
    if (reach > tables_read(&next, 4))
        return false;
    context->handlers = tables_read_unsigned(&next) ? tables_read_relative(&next) : 0;
    unwind_interpret(&context->rules, next, start + length, reach);
    return true;
}

// Gives the registers the values that they have in the caller.
static void unwind_leave(_Unwind_Context *context) {
    UnwindRegisters *registers = &context->registers;
    const UnwindRules *rules = &context->rules;
    registers->stack =
        (rules->base == UNWIND_FRAME_POINTER ? registers->frame : registers->stack) + rules->offset;
    auto restored = [&](unsigned number, UnwindWord value) {
        return rules->depths[number] ? *((const UnwindWord *)registers->stack - rules->depths[number])
                                     : value;
    };
    registers->place = (uintptr_t)restored(UNWIND_RETURN_ADDRESS, 0);
    registers->frame = (uintptr_t)restored(UNWIND_FRAME_POINTER, registers->frame);
    for (size_t i = 0; i < sizeof UNWIND_KEPT; i++)
        registers->kept[i] = restored(UNWIND_KEPT[i], registers->kept[i]);
}

// One phase: asks each frame's personality, until one has a handler or a landing pad. The exception keeps the
// stack pointer of the frame with its handler.
static _Unwind_Reason_Code unwind_walk(const UnwindRegisters *from, _Unwind_Exception *exception, int phase) {
    for (_Unwind_Context context = {*from}; unwind_describe(&context); unwind_leave(&context)) {
        if (!context.personality)
            continue;
        int actions = phase | (context.registers.stack == exception->private_2 ? _UA_HANDLER_FRAME : 0);
        _Unwind_Reason_Code answer =
            context.personality(1, (_Unwind_Action)actions, exception->exception_class, exception, &context);
        if (answer == _URC_INSTALL_CONTEXT)
            __sandbox_land(&context.registers, context.exception, context.selector);
        if (answer == _URC_HANDLER_FOUND)
            exception->private_2 = context.registers.stack;
        if (answer != _URC_CONTINUE_UNWIND)
            return answer;
    }
    return _URC_END_OF_STACK;
}

_Unwind_Reason_Code _Unwind_RaiseException(_Unwind_Exception *exception) {
    UnwindRegisters registers;
    __sandbox_save_registers(&registers);
    exception->private_2 = 0;
    _Unwind_Reason_Code answer = unwind_walk(&registers, exception, _UA_SEARCH_PHASE);
    return answer == _URC_HANDLER_FOUND ? unwind_walk(&registers, exception, _UA_CLEANUP_PHASE) : answer;
}

void _Unwind_Resume(_Unwind_Exception *exception) {
    UnwindRegisters registers;
    __sandbox_save_registers(&registers);
    unwind_walk(&registers, exception, _UA_CLEANUP_PHASE);
    abort();
}

void _Unwind_DeleteException(_Unwind_Exception *exception) {
    if (exception->exception_cleanup)
        exception->exception_cleanup(_URC_FOREIGN_EXCEPTION_CAUGHT, exception);
}

void *_Unwind_GetLanguageSpecificData(_Unwind_Context *context) {
    return (void *)context->handlers;
}

_Unwind_Ptr _Unwind_GetRegionStart(_Unwind_Context *context) {
    return context->function;
}

_Unwind_Word _Unwind_GetIP(_Unwind_Context *context) {
    return context->registers.place;
}

void _Unwind_SetIP(_Unwind_Context *context, _Unwind_Word place) {
    context->registers.place = (uintptr_t)place;
}

// A personality sets only these two.
void _Unwind_SetGR(_Unwind_Context *context, int number, _Unwind_Word value) {
    (number == __builtin_eh_return_data_regno(0) ? context->exception : context->selector) = (uintptr_t)value;
}
