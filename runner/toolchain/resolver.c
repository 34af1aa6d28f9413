#include "runner/toolchain/resolver.h"

#include "runner/toolchain/llvm.h"
#include "suites/common/compiler_name.h"
#include "support/command.h"

#include <assert.h>

const char *resolver_digest(Arena *arena, Engine *engine, const char *path) {
    Fingerprint digest;
    return engine_digest(engine, path, &digest) ? fingerprint_name(arena, &digest) : "";
}

bool resolver_locate(Resolver *resolver, const char *role, const TextList *wanted, const char *remedy,
                     TextList *command) {
    assert(wanted->count);
    const char *path = command_find(resolver->arena, wanted->items[0]);
    *command = (TextList){0};
    if (!path)
        return error_set(resolver->error, "cannot find the %s '%s' for %s; %s", role, wanted->items[0],
                         resolver->configuration->label, remedy);
    text_list_append(resolver->arena, command, wanted);
    command->items[0] = path;
    return true;
}

void resolver_record(Resolver *resolver, const char *role, const TextList *command,
                     const char *version_text) {
    Arena *arena = resolver->arena;
    ToolUse use = {role, .digest = resolver_digest(arena, resolver->context->engine, command->items[0])};
    text_list_append(arena, &use.command, command);
    VECTOR_PUSH(arena, &resolver->configuration->tool_uses, use);
    VECTOR_PUSH(arena, &resolver->configuration->tools,
                (ToolRecord){role, context_hide(resolver->context, command_quote(arena, command)),
                             compiler_version_line(arena, version_text), use.digest});
}

void resolver_record_file(Resolver *resolver, const char *role, const char *path) {
    TextList file = text_list_of(resolver->arena, path);
    resolver_record(resolver, role, &file, "");
}

void resolver_record_flags(Resolver *resolver, const char *role, const TextList *flags) {
    if (flags->count)
        VECTOR_PUSH(resolver->arena, &resolver->configuration->tools,
                    (ToolRecord){role, context_hide(resolver->context, command_quote(resolver->arena, flags)),
                                 "", ""});
}

bool resolver_locate_llvm(Resolver *resolver, const char *role, const char *name, TextList *command) {
    Arena *arena = resolver->arena;
    const char *llvm = llvm_in_use(resolver->context, resolver->configuration->settings),
               *remedy = llvm_remedy(arena, llvm);
    if (!llvm)
        return error_set(resolver->error, "cannot find a complete LLVM for %s; %s",
                         resolver->configuration->label, remedy);
    TextList wanted = text_list_of(arena, llvm_tool(arena, llvm, name));
    return resolver_locate(resolver, role, &wanted, remedy, command);
}

void resolver_add_flags(Resolver *resolver, const DriverFlags *flags) {
    Configuration *configuration = resolver->configuration;
    for (size_t language = 0; language < COUNT_OF(configuration->drivers); language++)
        if (configuration->drivers[language].count)
            text_list_append(resolver->arena, &configuration->drivers[language], &flags->compile);
    text_list_append(resolver->arena, &configuration->platform.link_flags, &flags->link);
}

TextList resolver_clang_flags(Resolver *resolver) {
    const char *triple = resolver->configuration->platform.kind->triple(resolver->target);
    TextList flags = text_list_of(resolver->arena, text_format(resolver->arena, "--target=%s", triple));
    text_list_append(resolver->arena, &flags, &resolver->target->clang.compile);
    return flags;
}
