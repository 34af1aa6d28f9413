// The outer levels of a bitcode file, and the module's globals.
#include "translator/bitcode/reader.h"

#include <stdlib.h>
#include <string.h>

enum {
    CODE_VERSION = 1,
    CODE_TRIPLE = 2,
    CODE_DATA_LAYOUT = 3,
    CODE_ASSEMBLY = 4,
    CODE_SECTION_NAME = 5,
    CODE_VARIABLE = 7,
    CODE_FUNCTION = 8,
    CODE_COLLECTOR_NAME = 11,
    CODE_COMDAT = 12,
    CODE_SYMBOL_TABLE_OFFSET = 13,
    CODE_ALIAS = 14,
    CODE_SOURCE_NAME = 16,
    CODE_HASH = 17,
    CODE_INDIRECT_FUNCTION = 18,
    CODE_NAME_HASHES = 20,
};

enum { CODE_PRODUCER = 1, CODE_EPOCH = 2, MODULE_VERSION = 2, ALIGNMENT_FIELD_LIMIT = 25 };

typedef struct ModuleReader {
    Reader reader;
    Bitcode *bitcode;
    Module *module;

    TextList sections, comdats;
    uint32_t next_body; // bodies come in the order of their functions
} ModuleReader;

uint32_t reader_alignment(const Reader *reader, uint64_t field) {
    if (field > ALIGNMENT_FIELD_LIMIT)
        failure_unsupported(reader->failure, "an alignment of more than 2^%d bytes",
                            ALIGNMENT_FIELD_LIMIT - 1);
    return field ? 1U << (field - 1) : 0;
}

void reader_skip_block(Reader *reader, uint64_t id) {
    switch (id) {
    case BLOCK_VALUE_NAMES:
    case BLOCK_METADATA: // within a function
    case BLOCK_USE_ORDERS:
    case BLOCK_SUMMARY:
    case BLOCK_FULL_SUMMARY:
    case BLOCK_SYMBOL_TABLE:
    case BLOCK_SCOPE_NAMES: bitstream_skip(&reader->stream); break;
    default: failure_unsupported(reader->failure, "bitcode block %u", (unsigned)id);
    }
}

void reader_require_end(const Reader *reader, const Entry *record, size_t first, const char *kind) {
    for (size_t i = first; i < record->count; i++)
        if (record->fields[i])
            failure_unsupported(reader->failure, "operand %zu of %s record %u", i, kind,
                                (unsigned)record->code);
}

static uint64_t module_field(const ModuleReader *modules, const Entry *record, size_t index) {
    return reader_field(&modules->reader, record, index);
}

static const char *module_record_text(const ModuleReader *modules, const Entry *record) {
    return bitstream_text(&modules->reader.stream, record, 0, record->count);
}

static Linkage module_linkage(const ModuleReader *modules, uint64_t field) {
    switch (field) {
    case 0: return LINKAGE_EXTERNAL;
    case 2: return LINKAGE_APPENDING;
    case 3:
    case 9: return LINKAGE_INTERNAL;
    case 7:
    case 16 ... 19: return LINKAGE_WEAK;
    case 8: return LINKAGE_COMMON;
    case 12: return LINKAGE_AVAILABLE_EXTERNALLY;
    default: failure_unsupported(modules->reader.failure, "linkage %u", (unsigned)field);
    }
}

static const char *module_section(const ModuleReader *modules, uint64_t field) {
    if (field > modules->sections.count)
        failure_invalid(modules->reader.failure, "undefined section");
    return field ? modules->sections.items[field - 1] : NULL;
}

// The field is 0, or 1 + a number that is checked once all constants are known.
static Value module_optional_constant(uint64_t field) {
    return field ? (Value)MINIMUM(field - 1, ~VALUE_CONSTANT) | VALUE_CONSTANT : VALUE_NONE;
}

// The name whose place in the string table starts the record.
static const char *module_name(const ModuleReader *modules, const Entry *record) {
    uint64_t offset = module_field(modules, record, 0), size = module_field(modules, record, 1);
    if (offset > modules->bitcode->strings.size || size > modules->bitcode->strings.size - offset)
        failure_invalid(modules->reader.failure, "a name lies outside the string table");
    const char *name = text_copy_range(modules->reader.arena, modules->bitcode->strings.data + offset, size);
    return name + (name[0] == '\1'); // "do not mangle"
}

// One that is never merged with others needs no group.
static void module_read_comdat(ModuleReader *modules, const Entry *record) {
    enum { ANY = 1, NO_DEDUPLICATION = 4 };
    const char *name = module_name(modules, record);
    uint64_t selection = module_field(modules, record, 2);
    if (selection != ANY && selection != NO_DEDUPLICATION)
        failure_unsupported(modules->reader.failure, "selection kind %u of the comdat '%s'",
                            (unsigned)selection, name);
    reader_require_end(&modules->reader, record, 3, "module");
    VECTOR_PUSH(modules->reader.arena, &modules->comdats, *name && selection == ANY ? name : NULL);
}

static const char *module_comdat(const ModuleReader *modules, uint64_t field) {
    if (field > modules->comdats.count)
        failure_invalid(modules->reader.failure, "undefined comdat");
    return field ? modules->comdats.items[field - 1] : NULL;
}

// A field that may be missing, and of which we know the values up to `highest`.
static uint8_t module_choice(const ModuleReader *modules, const Entry *record, size_t index, uint8_t highest,
                             const char *what) {
    uint64_t field = bitstream_optional_field(record, index);
    if (field > highest)
        failure_unsupported(modules->reader.failure, "%s %u", what, (unsigned)field);
    return (uint8_t)field;
}

static void module_read_thread_model(const ModuleReader *modules, const Entry *record, size_t index,
                                     Global *global) {

    global->thread_model = module_choice(modules, record, index, THREAD_LOCAL_EXEC, "thread-local model");
    global->is_thread_local = global->thread_model;
}

// Adds a global, with the fields that all kinds have.
static Global *module_add_global(ModuleReader *modules, const Entry *record, GlobalKind kind) {
    static const struct {
        const char *kind;
        uint8_t visibility, dso_local, partition_size, end;
    } places[] = {[GLOBAL_VARIABLE] = {"variable", 8, 15, 17, 20},
                  [GLOBAL_FUNCTION] = {"function", 9, 17, 20, 21},
                  [GLOBAL_ALIAS] = {"alias", 6, 10, 12, 13},
                  [GLOBAL_ALIAS + 1] = {"ifunc", 6, 7, 9, 10}};
    unsigned layout = kind + (record->code == CODE_INDIRECT_FUNCTION);
    Reader *reader = &modules->reader;
    Module *module = modules->module;
    if (module->constants.count != module->globals.count)
        failure_invalid(reader->failure, "a global follows the constants");
    Global global = {.name = module_name(modules, record), .kind = kind};
    if (!*global.name)
        global.name = text_format(reader->arena, "__unnamed_%zu", module->globals.count);
    reader->failure->subject_kind = places[layout].kind;
    reader->failure->subject_name = global.name;
    if (bitstream_optional_field(record, places[layout].partition_size))
        failure_unsupported(reader->failure, "a symbol partition");
    reader_require_end(reader, record, places[layout].end, "module");
    global.type = reader_type(reader, module_field(modules, record, 2));
    global.linkage = module_linkage(modules, module_field(modules, record, 5));
    global.visibility =
        module_choice(modules, record, places[layout].visibility, VISIBILITY_PROTECTED, "visibility");
    global.is_dso_local =
        bitstream_optional_field(record, places[layout].dso_local) || global.linkage == LINKAGE_INTERNAL;
    VECTOR_PUSH(reader->arena, &module->constants,
                (Constant){CONSTANT_GLOBAL, module->pointer, .global = (uint32_t)module->globals.count});
    VECTOR_PUSH(reader->arena, &module->globals, global);
    return &VECTOR_LAST(&module->globals);
}

// Of the marks for sanitizers, only the tagging of memory is left to a back end.
static void module_check_variable(const ModuleReader *modules, const Entry *record, const Global *global) {
    enum { SANITIZER_HINTS = 0xb, SMALL_CODE_MODEL = 2 };
    Failure *failure = modules->reader.failure;
    AttributeGroup attributes = reader_own_attributes(&modules->reader, bitstream_optional_field(record, 14));
    if (global->is_defined && (attributes.problem || attributes.body_problem))
        failure_unsupported(failure, "the attribute %s",
                            attributes.problem ? attributes.problem : attributes.body_problem);
    uint64_t marks = bitstream_optional_field(record, 18), model = bitstream_optional_field(record, 19);
    if (marks & ~(uint64_t)SANITIZER_HINTS)
        failure_unsupported(failure, "the sanitizer marks %#x", (unsigned)marks);
    if (model && model != SMALL_CODE_MODEL)
        failure_unsupported(failure, "a code model other than the small one");
}

static void module_read_variable(ModuleReader *modules, const Entry *record) {
    Global *global = module_add_global(modules, record, GLOBAL_VARIABLE);
    uint64_t flags = module_field(modules, record, 3);
    if (flags >> 2)
        failure_unsupported(modules->reader.failure, "address space %u", (unsigned)(flags >> 2));
    global->is_constant = flags & 1;
    global->initializer = module_optional_constant(module_field(modules, record, 4));
    global->is_defined = global->initializer && global->linkage != LINKAGE_AVAILABLE_EXTERNALLY;
    global->alignment = reader_alignment(&modules->reader, module_field(modules, record, 6));
    global->section = module_section(modules, module_field(modules, record, 7));
    module_read_thread_model(modules, record, 9, global);
    global->comdat = module_comdat(modules, bitstream_optional_field(record, 13));
    module_check_variable(modules, record, global);
}

static void module_read_function(ModuleReader *modules, const Entry *record) {
    Global *global = module_add_global(modules, record, GLOBAL_FUNCTION);
    if (!type_is_function(&modules->module->types, global->type))
        failure_invalid(modules->reader.failure, "a type that no function has");
    global->convention = (uint32_t)module_field(modules, record, 3);
    global->is_defined = !module_field(modules, record, 4);
    global->attributes = (uint32_t)module_field(modules, record, 6);
    global->alignment = reader_alignment(&modules->reader, module_field(modules, record, 7));
    global->section = module_section(modules, module_field(modules, record, 8));
    global->comdat = module_comdat(modules, bitstream_optional_field(record, 14));
    global->personality = module_optional_constant(bitstream_optional_field(record, 16));
    global->diagnostics = reader_own_attributes(&modules->reader, global->attributes).diagnostics;
    module_choice(modules, record, 18, 0, "address space");
    if (bitstream_optional_field(record, 10))
        global->problem = "a garbage collector";
    if (bitstream_optional_field(record, 12) || bitstream_optional_field(record, 15))
        global->problem = "prefix or prologue data";
}

static void module_read_alias(ModuleReader *modules, const Entry *record) {
    Global *global = module_add_global(modules, record, GLOBAL_ALIAS);
    global->initializer = module_optional_constant(MAXIMUM(module_field(modules, record, 4) + 1, 1));
    global->is_defined = true;
    global->is_indirect = record->code == CODE_INDIRECT_FUNCTION;
    if (global->is_indirect && modules->module->options.has_sandbox_abi)
        failure_unsupported(modules->reader.failure, "an ifunc in the sandbox");
    // The address of an ifunc is known only at load time.
    if (global->is_indirect)
        global->is_dso_local = false;
    else
        module_read_thread_model(modules, record, 8, global);
}

static void module_read_assembly(ModuleReader *modules, const Entry *record) {
    const char *text = module_record_text(modules, record);
    if (!*text_trim(modules->reader.arena, text))
        return;
    if (modules->module->options.has_sandbox_abi)
        failure_unsupported(modules->reader.failure, "module-level inline assembly in the sandbox");
    modules->module->assembly = text;
}

static void module_read_record(ModuleReader *modules, const Entry *record) {
    Reader *reader = &modules->reader;
    switch (record->code) {
    case CODE_SECTION_NAME:
        VECTOR_PUSH(reader->arena, &modules->sections, module_record_text(modules, record));
        break;
    case CODE_SOURCE_NAME: modules->module->source_name = module_record_text(modules, record); break;
    case CODE_VARIABLE: module_read_variable(modules, record); break;
    case CODE_FUNCTION: module_read_function(modules, record); break;
    case CODE_ALIAS:
    case CODE_INDIRECT_FUNCTION: module_read_alias(modules, record); break;
    case CODE_ASSEMBLY: module_read_assembly(modules, record); break;
    case CODE_COMDAT: module_read_comdat(modules, record); break;
    case CODE_VERSION:
        if (module_field(modules, record, 0) != MODULE_VERSION)
            failure_unsupported(reader->failure, "module version %u", (unsigned)record->fields[0]);
        break;
    case CODE_TRIPLE:
    case CODE_DATA_LAYOUT:
    case CODE_COLLECTOR_NAME:
    case CODE_SYMBOL_TABLE_OFFSET:
    case CODE_NAME_HASHES:
    case CODE_HASH: break;
    // It might number a value, and skipping it would then shift all that follow.
    default: failure_unsupported(reader->failure, "module record %u", (unsigned)record->code);
    }
    reader->failure->subject_name = NULL;
}

static void module_read_bundle_tags(ModuleReader *modules) {
    Reader *reader = &modules->reader;
    BitstreamBlock block = bitstream_enter(&reader->stream, BLOCK_BUNDLE_TAGS);
    for (Entry record; bitstream_next_record(&reader->stream, &block, &record);)
        VECTOR_PUSH(reader->arena, &modules->bitcode->bundle_tags, module_record_text(modules, &record));
}

static void module_note_body(ModuleReader *modules) {
    Module *module = modules->module;
    for (; modules->next_body < module->globals.count; modules->next_body++) {
        Global *global = &module->globals.items[modules->next_body];
        if (global->kind == GLOBAL_FUNCTION && global->is_defined && !global->body_position) {
            global->body_position = modules->reader.stream.position;
            global->is_defined = global->linkage != LINKAGE_AVAILABLE_EXTERNALLY;
            bitstream_skip(&modules->reader.stream);
            global->body_size = (uint32_t)((modules->reader.stream.position - global->body_position) / 8);
            return;
        }
    }
    failure_invalid(modules->reader.failure, "more bodies than functions");
}

static void module_read_block(ModuleReader *modules, uint64_t id) {
    Reader *reader = &modules->reader;
    switch (id) {
    case BITSTREAM_BLOCK_INFO:
        bitstream_read_block_info(&reader->stream, &modules->bitcode->block_info);
        break;
    case BLOCK_TYPES: reader_read_types(reader, modules->bitcode); break;
    case BLOCK_ATTRIBUTE_GROUPS: reader_read_attribute_groups(reader, modules->bitcode); break;
    case BLOCK_ATTRIBUTE_LISTS: reader_read_attribute_lists(reader, modules->bitcode); break;
    case BLOCK_CONSTANTS: reader_read_constants(reader, modules->module, NULL); break;
    case BLOCK_METADATA: reader_read_metadata(reader, modules->bitcode); break;
    case BLOCK_METADATA_KINDS: reader_read_metadata_kinds(reader, modules->bitcode); break;
    case BLOCK_BUNDLE_TAGS: module_read_bundle_tags(modules); break;
    case BLOCK_FUNCTION: module_note_body(modules); break;
    default: reader_skip_block(reader, id); break;
    }
}

// Types are laid out as they are read, but the file gives the data layout after them: look ahead.
static void module_read_target(ModuleReader *modules) {
    Reader *reader = &modules->reader;
    Module *module = modules->module;
    const char *layout = "";
    BitstreamBlock block = bitstream_enter(&reader->stream, BLOCK_MODULE);
    for (Entry record;
         bitstream_next_record(&reader->stream, &block, &record) && record.code != CODE_SOURCE_NAME;) {
        if (record.code == CODE_TRIPLE)
            module->triple = module_record_text(modules, &record);
        else if (record.code == CODE_DATA_LAYOUT)
            layout = module_record_text(modules, &record);
    }
    if (!*layout)
        failure_unsupported(reader->failure,
                            "a module without a data layout; add its 'target datalayout' line");
    type_set_layout(&module->types, reader->arena, reader->failure, layout);
    module->pointer = type_integer(module->types.layout.pointer_bits);
}

static void module_check_globals(const ModuleReader *modules) {
    const Module *module = modules->module;
    VECTOR_EACH (global, &module->globals) {
        bool complete = global->kind != GLOBAL_FUNCTION || !global->is_defined || global->body_position;
        if (!complete ||
            (MAXIMUM(global->initializer, global->personality) & ~VALUE_CONSTANT) >= module->constants.count)
            failure_invalid(modules->reader.failure, "the definition of '%s' is missing", global->name);
    }
}

static void module_mark_retained(Module *module) {
    VECTOR_EACH (list, &module->globals) {
        if (list->kind != GLOBAL_VARIABLE || !list->is_defined || !text_equal(list->name, "llvm.used"))
            continue;
        const Constant *entries = module_constant(module, NULL, list->initializer);
        for (uint64_t i = 0;
             entries->kind == CONSTANT_MEMBERS && i < type_member_count(&module->types, entries->type); i++) {
            uint32_t global = module_global_of(module, NULL, entries->members[i]);
            if (global != INDEX_NONE)
                module->globals.items[global].is_retained = true;
        }
    }
}

// A newer release is read until it uses something that we do not know.
static void module_check_producer(ModuleReader *modules) {
    enum { OLDEST_RELEASE = 14, RELEASE_LIMIT = 1000 };
    Reader *reader = &modules->reader;
    BitstreamBlock block = bitstream_enter(&reader->stream, BLOCK_IDENTIFICATION);
    for (Entry record; bitstream_next_record(&reader->stream, &block, &record);) {
        if (record.code == CODE_EPOCH && module_field(modules, &record, 0))
            failure_unsupported(reader->failure, "bitcode of epoch %u", (unsigned)record.fields[0]);
        if (record.code != CODE_PRODUCER)
            continue;
        const char *producer = module_record_text(modules, &record);
        unsigned long release =
            text_starts_with(producer, "LLVM") ? strtoul(producer + strlen("LLVM"), NULL, 10) : 0;
        if (release < OLDEST_RELEASE || release > RELEASE_LIMIT)
            failure_unsupported(reader->failure, "bitcode from %s; only that of LLVM %d or later can be read",
                                producer, OLDEST_RELEASE);
        modules->module->release = (unsigned)release;
    }
}

static void module_read_strings(ModuleReader *modules) {
    BitstreamBlock block = bitstream_enter(&modules->reader.stream, BLOCK_STRING_TABLE);
    for (Entry record; bitstream_next_record(&modules->reader.stream, &block, &record);)
        if (record.blob)
            modules->bitcode->strings = (Bytes){(const char *)record.blob, record.blob_size};
}

// Returns where the module starts. The names that it needs come after it.
static uint64_t module_read_top_level(ModuleReader *modules) {
    Bitstream *stream = &modules->reader.stream;
    BitstreamBlock top = bitstream_top_level();
    uint64_t module_position = 0;
    while (stream->position / 8 + 8 < stream->size) {
        Entry entry;
        bitstream_next(stream, &top, &entry);
        if (entry.kind != ENTRY_BLOCK)
            failure_invalid(stream->failure, "stray data between blocks");
        if (entry.code == BLOCK_MODULE && module_position)
            failure_unsupported(stream->failure, "several modules in one file");
        module_position = entry.code == BLOCK_MODULE ? stream->position : module_position;
        if (entry.code == BLOCK_IDENTIFICATION)
            module_check_producer(modules);
        else if (entry.code == BLOCK_STRING_TABLE)
            module_read_strings(modules);
        else if (entry.code == BLOCK_MODULE)
            bitstream_skip(stream);
        else
            reader_skip_block(&modules->reader, entry.code);
    }
    if (!module_position)
        failure_invalid(stream->failure, "the file holds no module");
    if (!modules->module->release)
        failure_unsupported(stream->failure, "bitcode that does not say which LLVM wrote it");
    return module_position;
}

static ModuleReader module_reader_at(Bitcode *bitcode, Arena *arena, Failure *failure, uint64_t position) {
    Bitstream start = {(const uint8_t *)bitcode->file.data,
                       bitcode->file.size,
                       position,
                       &bitcode->block_info,
                       arena,
                       failure,
                       {0}};
    return (ModuleReader){{start, bitcode, arena, failure}, bitcode, .module = &bitcode->module};
}

Bitcode *bitcode_open(Arena *arena, Failure *failure, Bytes file) {
    static const char magic[] = {'B', 'C', '\xc0', '\xde'};
    if (file.size < sizeof magic || memcmp(file.data, magic, sizeof magic) != 0)
        failure_invalid(failure,
                        "this is not a bitcode file; make one with 'clang -c -emit-llvm' or llvm-as");
    Bitcode *bitcode = ARENA_NEW(arena, Bitcode);
    bitcode->file = file;
    bitcode->strings = (Bytes){"", 0};
    bitcode->module.triple = bitcode->module.source_name = "";
    ModuleReader modules = module_reader_at(bitcode, arena, failure, sizeof magic * 8);
    bitcode->module_position = modules.reader.stream.position = module_read_top_level(&modules);
    module_read_target(&modules);
    return bitcode;
}

void bitcode_read_module(Bitcode *bitcode, Arena *arena, Failure *failure, const RequestTarget *requests) {
    bitcode->requests = requests;
    ModuleReader modules = module_reader_at(bitcode, arena, failure, bitcode->module_position);
    Bitstream *stream = &modules.reader.stream;
    BitstreamBlock block = bitstream_enter(stream, BLOCK_MODULE);
    for (Entry entry; bitstream_next(stream, &block, &entry) != ENTRY_END;) {
        if (entry.kind == ENTRY_BLOCK)
            module_read_block(&modules, entry.code);
        else
            module_read_record(&modules, &entry);
    }
    module_check_globals(&modules);
    module_mark_retained(&bitcode->module);
}

Module *bitcode_module(Bitcode *bitcode) {
    return &bitcode->module;
}
