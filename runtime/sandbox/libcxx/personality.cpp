// Chooses a frame's landing pad from the table that translator/emit/handlers.c writes. The libc++abi that
// Debian ships as source has a personality too, but one that reads only WebAssembly's tables.
#include "libcxxabi/src/cxa_exception.h"
#include "libcxxabi/src/cxa_handlers.h"
#include "libcxxabi/src/private_typeinfo.h"
#include "runtime/sandbox/libcxx/tables.h"

namespace __cxxabiv1 {

// An exception of another language has no type.
struct Thrown {
    const __shim_type_info *type;
    void *object;
};

// The caught types are indexed backwards from `types`, and the exception specifications forwards from it.
struct HandlerTable {
    const uint8_t *sites, *actions, *types;
};

static __cxa_exception *personality_header(_Unwind_Exception *exception) {
    return (__cxa_exception *)(exception + 1) - 1;
}

static Thrown personality_thrown(_Unwind_Exception *exception) {
    if (!__isOurExceptionClass(exception))
        return {};
    __cxa_exception *header = personality_header(exception);
    bool is_dependent = exception->exception_class == kOurDependentExceptionClass;
    return {(const __shim_type_info *)header->exceptionType,
            is_dependent ? ((__cxa_dependent_exception *)header)->primaryException : exception + 1};
}

// What is skipped names the encodings, which never vary.
static HandlerTable personality_open(const uint8_t *next) {
    next += 2;
    uint32_t distance = tables_read_unsigned(&next);
    const uint8_t *types = next++ + distance;
    uint32_t size = tables_read_unsigned(&next);
    return {next, next + size, types};
}

// If it catches, the object becomes what the handler receives.
static bool personality_catches(const HandlerTable &table, uint32_t number, Thrown *thrown) {
    const uint8_t *field = table.types - 4 * number;
    auto *slot = (const __shim_type_info *const *)tables_read_relative(&field);
    void *object = thrown->object;
    if (slot && !(thrown->type && (*slot)->can_catch(thrown->type, object)))
        return false;
    thrown->object = object;
    return true;
}

static bool personality_allows(const HandlerTable &table, int32_t filter, Thrown thrown) {
    const uint8_t *next = table.types + (-1 - filter);
    while (uint32_t number = tables_read_unsigned(&next))
        if (personality_catches(table, number, &thrown))
            return true;
    return false;
}

// The landing pad of the call that returns to `offset`, or 0; and its first action, or NULL.
static uint32_t personality_find_site(const HandlerTable &table, uint32_t offset, const uint8_t **actions) {
    for (const uint8_t *next = table.sites; next < table.actions;) {
        uint32_t start = tables_read_unsigned(&next), size = tables_read_unsigned(&next),
                 landing = tables_read_unsigned(&next), action = tables_read_unsigned(&next);
        *actions = action ? table.actions + action - 1 : NULL;
        if (start < offset && offset <= start + size)
            return landing;
    }
    std::terminate();
}

// The action that stops the exception, or else 0. A list is consecutive, and a cleanup comes last in it.
static int32_t personality_select(const HandlerTable &table, const uint8_t *next, Thrown *thrown,
                                  bool *cleans) {
    *cleans = !next;
    for (bool goes_on = next; goes_on; goes_on = tables_read_signed(&next)) {
        int32_t action = tables_read_signed(&next);
        *cleans = !action;
        if (action > 0 ? personality_catches(table, action, thrown)
                       : action < 0 && !personality_allows(table, action, *thrown))
            return action;
    }
    return 0;
}

extern "C" _Unwind_Reason_Code __gxx_personality_v0(int, _Unwind_Action phase, uint64_t,
                                                    _Unwind_Exception *exception, _Unwind_Context *context) {
    const uint8_t *bytes = (const uint8_t *)_Unwind_GetLanguageSpecificData(context), *actions;
    HandlerTable table = personality_open(bytes);
    uintptr_t function = _Unwind_GetRegionStart(context);
    uint32_t landing = personality_find_site(table, _Unwind_GetIP(context) - function, &actions);
    if (!landing)
        return _URC_CONTINUE_UNWIND;
    Thrown thrown = personality_thrown(exception);
    bool cleans;
    int32_t selector = personality_select(table, actions, &thrown, &cleans);
    if (phase & _UA_SEARCH_PHASE)
        return selector ? _URC_HANDLER_FOUND : _URC_CONTINUE_UNWIND;
    if (!selector && !cleans)
        return _URC_CONTINUE_UNWIND;
    if (selector && thrown.type) {
        __cxa_exception *header = personality_header(exception);
        header->adjustedPtr = thrown.object;
        header->handlerSwitchValue = selector;
        header->languageSpecificData = bytes;
    }
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(0), (uintptr_t)exception);
    _Unwind_SetGR(context, __builtin_eh_return_data_regno(1), (uintptr_t)selector);
    _Unwind_SetIP(context, function + landing);
    return _URC_INSTALL_CONTEXT;
}

// C has only cleanups, and their tables are those of C++.
extern "C" _Unwind_Reason_Code __gcc_personality_v0(int, _Unwind_Action, uint64_t, _Unwind_Exception *,
                                                    _Unwind_Context *)
    __attribute__((alias("__gxx_personality_v0")));

// The exception broke a specification. The handler of std::unexpected may throw one that does not.
extern "C" [[noreturn]] void __cxa_call_unexpected(void *argument) {
    auto *exception = (_Unwind_Exception *)argument;
    struct Caught {
        ~Caught() {
            __cxa_end_catch();
        }
    } caught;
    __cxa_begin_catch(exception);
    if (!__isOurExceptionClass(exception))
        std::terminate();
    __cxa_exception *header = personality_header(exception);
    HandlerTable table = personality_open(header->languageSpecificData);
    int32_t filter = header->handlerSwitchValue;
    try {
        std::__unexpected(header->unexpectedHandler);
    } catch (...) {
        if (personality_allows(table, filter,
                               personality_thrown(&__cxa_get_globals()->caughtExceptions->unwindHeader)))
            throw;
        std::bad_exception substitute;
        if (personality_allows(table, filter, {(const __shim_type_info *)&typeid(substitute), &substitute}))
            throw substitute;
        std::__terminate(header->terminateHandler);
    }
}

} // namespace __cxxabiv1
