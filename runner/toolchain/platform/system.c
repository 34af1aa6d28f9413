// The target's own operating system: on this machine, under an emulator, or behind the user's wrapper.
#include "runner/toolchain/resolver.h"

bool target_is_emulator(const TextList *run_prefix) {
    return run_prefix->count && text_starts_with(path_name(run_prefix->items[0]), "qemu-");
}

static const char *system_triple(const Target *target) {
    return target->triple;
}

static bool system_resolve_link(Resolver *resolver) {
    const char *runtime = resolver->target->runtime;
    resolver->configuration->platform.packages = resolver->target->packages;
    if (!runtime || !configuration_uses(resolver->configuration, OPT_TRANSLATOR))
        return true;
    resolver->configuration->platform.runtime = runtime;
    resolver_record_file(resolver, "runtime", runtime);
    return file_exists(runtime) ||
           error_set(resolver->error,
                     "cannot find the translator's runtime %s; 'make packages all' builds it", runtime);
}

// The emulator then refuses instructions beyond the mattr. Other sets keep qemu's widest processor at base,
// as their flags may ask for more. The user's own -cpu comes later, and wins.
static void system_choose_cpu(Resolver *resolver, TextList *prefix) {
    const Configuration *configuration = resolver->configuration;
    const char *cpu = configuration->mattr->qemu_cpu;
    if (!cpu && configuration_uses(configuration, OPT_TRANSLATOR))
        cpu = resolver->target->qemu_cpu;
    if (!cpu)
        return;
    TextList words = text_list_of(resolver->arena, prefix->items[0]);
    text_list_add(resolver->arena, &words, "-cpu", cpu, NULL);
    for (size_t i = 1; i < prefix->count; i++)
        VECTOR_PUSH(resolver->arena, &words, prefix->items[i]);
    *prefix = words;
}

static bool system_resolve_simulator(Resolver *resolver) {
    const Target *target = resolver->target;
    TextList *prefix = &resolver->configuration->platform.run_prefix;
    const char *remedy = target->packages
                             ? text_format(resolver->arena, "install %s, and build it", target->packages)
                             : "correct the target's simulator";
    if (!resolver_locate(resolver, "simulator", &target->run_prefix, remedy, prefix))
        return false;
    resolver_record(resolver, "emulator", prefix, "");
    return true;
}

static bool system_resolve_run(Resolver *resolver) {
    const Target *target = resolver->target;
    const TextList *given = &resolver->configuration->settings->run_under;
    const TextList *wanted = given->count ? given : &target->run_prefix;
    TextList *prefix = &resolver->configuration->platform.run_prefix;
    if (!wanted->count)
        return target->native ||
               error_set(resolver->error,
                         "this machine cannot run %s programs; set the target's emulator, or use --run-under",
                         target->name);
    if (target->is_simulated && !given->count)
        return system_resolve_simulator(resolver);
    // Any other wrapper would take --version for the program to run.
    bool qemu = target_is_emulator(wanted);
    const char *role = qemu ? "emulator" : "run wrapper";
    if (!resolver_locate(resolver, role, wanted,
                         qemu ? "install qemu-user, or use --run-under" : "correct run-under", prefix))
        return false;
    resolver->configuration->platform.is_wrapped = !qemu;
    if (qemu && !given->count)
        system_choose_cpu(resolver, prefix);
    TextList program = text_list_of(resolver->arena, prefix->items[0]);
    resolver_record(resolver, role, prefix,
                    qemu ? probe_ask_tool(resolver->context, &program, "--version") : "");
    VECTOR_LAST(&resolver->configuration->tool_uses).is_run_wrapper = !qemu;
    return true;
}

const PlatformKind PLATFORM_SYSTEM = {
    .has_cxx_library = true,
    .triple = system_triple,
    .resolve_link = system_resolve_link,
    .resolve_run = system_resolve_run,
};
