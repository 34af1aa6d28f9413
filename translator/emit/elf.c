// Writes the object as 32-bit ELF, with libelf.
#include "translator/emit/object.h"

#include <libelf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SYMBOL_LIMIT = 1 << 24 }; // a relocation has that many bits for it

typedef struct ElfWriter {
    Object *object;
    Elf *elf;
    bool is_sound; // no call of libelf has failed
    ByteList names;
    VECTOR(Elf32_Sym) symbols;
    uint32_t *symbol_numbers; // in the file, by our numbers
    uint32_t first_global;
} ElfWriter;

static uint32_t elf_add_name(ElfWriter *writer, const char *name) {
    uint32_t offset = *name ? (uint32_t)writer->names.count : 0;
    if (*name)
        byte_list_append(writer->object->arena, &writer->names, name, strlen(name) + 1);
    return offset;
}

// Now every function is in place. A block is in this copy of its function, even if the linker takes another.
static void elf_resolve_blocks(Object *object, Section *section) {
    VECTOR_EACH (relocation, &section->relocations) {
        if (!relocation->block)
            continue;
        uint32_t offset = object_block_offset(object, relocation->symbol, relocation->block - 1);
        const Symbol *function = &object->symbols.items[relocation->symbol];
        uint8_t *addend = section->bytes.items + relocation->offset;
        bits_store(addend, bits_load(addend, OBJECT_WORD) + function->offset + offset, OBJECT_WORD);
        relocation->symbol = function->section->symbol;
    }
}

static void elf_add_symbols(ElfWriter *writer, bool are_local) {
    Object *object = writer->object;
    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        bool is_defined = symbol->section || symbol->is_common;
        if ((symbol->binding == STB_LOCAL) != are_local || (!is_defined && !symbol->is_referenced))
            continue;
        if (!is_defined && (are_local || text_starts_with(symbol->name, "llvm.")))
            failure_invalid(object->failure, "'%s' has no address", symbol->name);
        writer->symbol_numbers[i] = (uint32_t)writer->symbols.count;
        Elf32_Section index = (Elf32_Section)(symbol->section     ? symbol->section->number
                                              : symbol->is_common ? SHN_COMMON
                                                                  : SHN_UNDEF);
        VECTOR_PUSH(object->arena, &writer->symbols,
                    (Elf32_Sym){elf_add_name(writer, symbol->name), symbol->offset, symbol->size,
                                (unsigned char)ELF32_ST_INFO(symbol->binding, symbol->type),
                                symbol->visibility, index});
    }
}

static void elf_list_symbols(ElfWriter *writer) {
    Object *object = writer->object;
    if (object->symbols.count >= SYMBOL_LIMIT || object->sections.count * 2 + 3 >= SHN_LORESERVE)
        failure_unsupported(object->failure, "more symbols or sections than an ELF file can number");
    writer->symbol_numbers = ARENA_ARRAY(object->arena, uint32_t, object->symbols.count);
    byte_list_extend(object->arena, &writer->names, 1);
    VECTOR_PUSH(object->arena, &writer->symbols, (Elf32_Sym){0});
    uint32_t source_name = elf_add_name(writer, path_name(object->module->source_name));
    VECTOR_PUSH(object->arena, &writer->symbols,
                (Elf32_Sym){.st_name = source_name,
                            .st_info = ELF32_ST_INFO(STB_LOCAL, STT_FILE),
                            .st_shndx = SHN_ABS});
    elf_add_symbols(writer, true);
    writer->first_global = (uint32_t)writer->symbols.count;
    elf_add_symbols(writer, false);
}

static void elf_add_section(ElfWriter *writer, Elf32_Shdr header, Elf_Type type, void *contents,
                            size_t size) {
    Elf_Scn *section = elf_newscn(writer->elf);
    Elf_Data *data = elf_newdata(section);
    Elf32_Shdr *stored = elf32_getshdr(section);
    if (!data || !stored) {
        writer->is_sound = false;
        return;
    }
    *stored = header;
    *data = (Elf_Data){.d_buf = contents,
                       .d_type = type,
                       .d_version = EV_CURRENT,
                       .d_size = size,
                       .d_align = header.sh_addralign};
}

static void elf_add_relocations(ElfWriter *writer, const Section *section, uint32_t symbol_table) {
    Arena *arena = writer->object->arena;
    Elf32_Rel *entries = ARENA_ARRAY(arena, Elf32_Rel, section->relocations.count), *next = entries;
    VECTOR_EACH (relocation, &section->relocations)
        *next++ = (Elf32_Rel){relocation->offset,
                              ELF32_R_INFO(writer->symbol_numbers[relocation->symbol], relocation->type)};
    Elf32_Shdr header = {.sh_name = elf_add_name(writer, text_format(arena, ".rel%s", section->name)),
                         .sh_type = SHT_REL,
                         .sh_flags = SHF_INFO_LINK,
                         .sh_link = symbol_table,
                         .sh_info = section->number,
                         .sh_addralign = OBJECT_WORD,
                         .sh_entsize = sizeof *entries};
    elf_add_section(writer, header, ELF_T_REL, entries, section->relocations.count * sizeof *entries);
}

// Our sections keep their numbers. The symbols, the relocations and one table of all names follow.
static uint32_t elf_add_sections(ElfWriter *writer) {
    const Object *object = writer->object;
    uint32_t symbol_table = (uint32_t)object->sections.count + 1, name_table = symbol_table + 1;
    VECTOR_EACH (item, &object->sections) {
        const Section *section = *item;
        Elf32_Shdr header = {.sh_name = elf_add_name(writer, section->name),
                             .sh_type = section->type,
                             .sh_flags = section->flags,
                             .sh_addralign = section->alignment};
        elf_add_section(writer, header, ELF_T_BYTE, section->bytes.items, section->size);
        name_table += section->relocations.count > 0;
    }
    Elf32_Shdr symbols = {.sh_name = elf_add_name(writer, ".symtab"),
                          .sh_type = SHT_SYMTAB,
                          .sh_link = name_table,
                          .sh_info = writer->first_global,
                          .sh_addralign = OBJECT_WORD,
                          .sh_entsize = sizeof(Elf32_Sym)};
    elf_add_section(writer, symbols, ELF_T_SYM, writer->symbols.items,
                    writer->symbols.count * sizeof(Elf32_Sym));
    VECTOR_EACH (section, &object->sections)
        if ((*section)->relocations.count)
            elf_add_relocations(writer, *section, symbol_table);
    Elf32_Shdr names = {.sh_name = elf_add_name(writer, ".strtab"), .sh_type = SHT_STRTAB, .sh_addralign = 1};
    elf_add_section(writer, names, ELF_T_BYTE, writer->names.items, writer->names.count);
    return name_table;
}

// Returns the size of the file, or -1.
static int64_t elf_write_to(ElfWriter *writer, int descriptor) {
    elf_version(EV_CURRENT);
    writer->elf = elf_begin(descriptor, ELF_C_WRITE, NULL);
    Elf32_Ehdr *header = elf32_newehdr(writer->elf);
    if (!header)
        return -1;
    header->e_ident[EI_DATA] = ELFDATA2LSB;
    header->e_type = ET_REL;
    header->e_machine = writer->object->target->machine;
    header->e_version = EV_CURRENT;
    header->e_shstrndx = (Elf32_Half)elf_add_sections(writer);
    return writer->is_sound ? elf_update(writer->elf, ELF_C_WRITE) : -1;
}

// libelf writes only to a file, so it gets one in memory. The real one then appears whole or not at all.
Bytes object_write_elf(Object *object) {
    ElfWriter writer = {.object = object, .is_sound = true};
    VECTOR_EACH (section, &object->sections)
        elf_resolve_blocks(object, *section);
    elf_list_symbols(&writer);
    int descriptor = memfd_create("object", MFD_CLOEXEC);
    int64_t size = descriptor < 0 ? -1 : elf_write_to(&writer, descriptor), done = 0;
    char *contents = arena_allocate_uninitialized(object->arena, (size_t)MAXIMUM(size, 0));
    for (ssize_t part;
         done < size && (part = pread(descriptor, contents + done, (size_t)(size - done), done)) > 0;)
        done += part;
    int problem = elf_errno();
    elf_end(writer.elf);
    if (descriptor >= 0)
        close(descriptor);
    if (done != size)
        failure_system(object->failure, "cannot lay out the object file: %s",
                       problem ? elf_errmsg(problem) : "out of memory or descriptors");
    return (Bytes){contents, (size_t)size};
}
