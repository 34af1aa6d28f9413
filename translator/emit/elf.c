// Writes the object as ELF, with libelf.
//
// The groups come first, as they must precede their members. Each of our sections is followed by its
// relocations, and the symbols and one table of all names come last.
#include "translator/emit/object.h"

#include <gelf.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { SYMBOL_LIMIT = 1 << 24 }; // a 32-bit relocation has that many bits for it

typedef struct ListedSymbol {
    GElf_Sym entry;
    uint32_t far_section; // its section, if the entry has too few bits for that
} ListedSymbol;

typedef struct ElfWriter {
    const Object *object;
    Arena *arena;
    Elf *elf;
    bool is_sound; // no call of libelf has failed
    ByteList names;
    VECTOR(ListedSymbol) symbols;
    VECTOR(const Elf_Data *) contents; // of each section after the first
    // Numbers in the file, by ours.
    uint32_t *symbol_numbers, *section_numbers, *signatures;
    uint32_t first_global, symbol_table;
} ElfWriter;

static uint32_t elf_add_name(ElfWriter *writer, const char *name) {
    uint32_t offset = *name ? (uint32_t)writer->names.count : 0;
    if (*name)
        byte_list_append(writer->arena, &writer->names, name, strlen(name) + 1);
    return offset;
}

static void elf_number_sections(ElfWriter *writer) {
    const Object *object = writer->object;
    uint32_t next = 1 + (uint32_t)object->groups.count;
    writer->section_numbers = ARENA_ARRAY(writer->arena, uint32_t, object->sections.count);
    VECTOR_EACH (section, &object->sections) {
        writer->section_numbers[(*section)->number] = next;
        next += 1U + ((*section)->relocations.count > 0);
    }
    writer->symbol_table = next;
}

// `section` is 0 if the entry names a special one.
static uint32_t elf_list_symbol(ElfWriter *writer, const char *name, GElf_Sym entry, uint32_t section) {
    bool is_far = section >= SHN_LORESERVE;
    entry.st_name = elf_add_name(writer, name);
    if (section)
        entry.st_shndx = (GElf_Section)(is_far ? SHN_XINDEX : section);
    VECTOR_PUSH(writer->arena, &writer->symbols, (ListedSymbol){entry, is_far ? section : 0});
    return (uint32_t)writer->symbols.count - 1;
}

static void elf_list_symbols_of(ElfWriter *writer, bool are_local) {
    const Object *object = writer->object;
    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        if ((symbol->binding == STB_LOCAL) != are_local || !object_lists_symbol(symbol))
            continue;
        GElf_Sym entry = {.st_info = (unsigned char)GELF_ST_INFO(symbol->binding, symbol->type),
                          .st_other = symbol->visibility,
                          .st_shndx = symbol->is_common ? SHN_COMMON : SHN_UNDEF,
                          .st_value = symbol->offset,
                          .st_size = symbol->size};
        writer->symbol_numbers[i] =
            elf_list_symbol(writer, symbol->name, entry,
                            symbol->section ? writer->section_numbers[symbol->section->number] : 0);
    }
}

// The symbol that names a group, if the object has one that is not local.
static const uint32_t *elf_global_signature(const Object *object, size_t group) {
    const uint32_t *symbol = table_get(&object->symbols_by_name, object->groups.items[group]->name);
    return symbol && object_lists_symbol(&object->symbols.items[*symbol]) ? symbol : NULL;
}

// An estimate, which spares the table from growing. C++ names are long, and sections repeat them.
static size_t elf_size_of_names(const Object *object) {
    enum { FIXED_NAMES = 256, SPARE = sizeof ".group" };
    size_t size = FIXED_NAMES;
    VECTOR_EACH (symbol, &object->symbols)
        size += strlen(symbol->name) + 1;
    VECTOR_EACH (section, &object->sections)
        size += (strlen((*section)->name) + SPARE) * (1U + ((*section)->relocations.count > 0));
    return size;
}

static void elf_list_symbols(ElfWriter *writer) {
    const Object *object = writer->object;
    if (object->symbols.count + object->groups.count + 2 >= SYMBOL_LIMIT)
        failure_unsupported(object->failure, "more symbols than an ELF file can number");
    writer->symbol_numbers = ARENA_ARRAY(writer->arena, uint32_t, object->symbols.count);
    writer->signatures = ARENA_ARRAY(writer->arena, uint32_t, object->groups.count);
    VECTOR_RESERVE(writer->arena, &writer->symbols, object->symbols.count + 2);
    VECTOR_RESERVE(writer->arena, &writer->names, elf_size_of_names(object));
    byte_list_extend(writer->arena, &writer->names, 1);
    elf_list_symbol(writer, "", (GElf_Sym){0}, 0);
    elf_list_symbol(writer, path_name(object->module->source_name),
                    (GElf_Sym){.st_info = GELF_ST_INFO(STB_LOCAL, STT_FILE), .st_shndx = SHN_ABS}, 0);
    elf_list_symbols_of(writer, true);
    const uint32_t **globals = ARENA_ARRAY(writer->arena, const uint32_t *, object->groups.count);
    for (uint32_t i = 0; i < object->groups.count; i++) {
        globals[i] = elf_global_signature(object, i);
        if (!globals[i])
            writer->signatures[i] =
                elf_list_symbol(writer, object->groups.items[i]->name, (GElf_Sym){0}, i + 1);
    }
    writer->first_global = (uint32_t)writer->symbols.count;
    elf_list_symbols_of(writer, false);
    for (uint32_t i = 0; i < object->groups.count; i++)
        if (globals[i])
            writer->signatures[i] = writer->symbol_numbers[*globals[i]];
}

// NULL if libelf fails; its other calls accept that.
static Elf_Data *elf_add_section(ElfWriter *writer, const char *name, GElf_Shdr header, Elf_Data contents) {
    Elf_Scn *section = elf_newscn(writer->elf);
    Elf_Data *data = elf_newdata(section);
    header.sh_name = name ? elf_add_name(writer, name) : header.sh_name;
    if (!data || !gelf_update_shdr(section, &header)) {
        writer->is_sound = false;
        return NULL;
    }
    contents.d_version = EV_CURRENT;
    contents.d_align = header.sh_addralign;
    *data = contents;
    VECTOR_PUSH(writer->arena, &writer->contents, data);
    return data;
}

// Adds a section with room for `count` entries.
static Elf_Data *elf_add_table(ElfWriter *writer, const char *name, GElf_Shdr header, Elf_Type type,
                               size_t count) {
    header.sh_entsize = gelf_fsize(writer->elf, type, 1, EV_CURRENT);
    header.sh_addralign = type != ELF_T_WORD && writer->object->target->is_64_bit ? 8 : 4;
    size_t size = memory_array_size(count, header.sh_entsize);
    return elf_add_section(
        writer, name, header,
        (Elf_Data){.d_buf = arena_allocate(writer->arena, size), .d_type = type, .d_size = size});
}

static void elf_add_group(ElfWriter *writer, const Group *group, uint32_t signature) {
    size_t count = 1;
    VECTOR_EACH (member, &group->members)
        count += 1U + ((*member)->relocations.count > 0);
    GElf_Shdr header = {.sh_type = SHT_GROUP, .sh_link = writer->symbol_table, .sh_info = signature};
    Elf_Data *data = elf_add_table(writer, ".group", header, ELF_T_WORD, count);
    if (!data)
        return;
    uint32_t *next = data->d_buf;
    *next++ = GRP_COMDAT;
    VECTOR_EACH (member, &group->members) {
        *next++ = writer->section_numbers[(*member)->number];
        if ((*member)->relocations.count)
            *next++ = writer->section_numbers[(*member)->number] + 1;
    }
}

static void elf_add_relocations(ElfWriter *writer, const Section *section) {
    bool has_addends = writer->object->target->has_addends;
    GElf_Shdr header = {.sh_type = has_addends ? SHT_RELA : SHT_REL,
                        .sh_flags = SHF_INFO_LINK | (section->group ? SHF_GROUP : 0),
                        .sh_link = writer->symbol_table,
                        .sh_info = writer->section_numbers[section->number]};
    const char *prefix = has_addends ? ".rela" : ".rel";
    header.sh_name = (uint32_t)writer->names.count;
    byte_list_append(writer->arena, &writer->names, prefix, strlen(prefix));
    byte_list_append(writer->arena, &writer->names, section->name, strlen(section->name) + 1);
    Elf_Data *data =
        elf_add_table(writer, NULL, header, has_addends ? ELF_T_RELA : ELF_T_REL, section->relocations.count);
    for (int i = 0; (size_t)i < section->relocations.count; i++) {
        const Relocation *relocation = &section->relocations.items[i];
        GElf_Rela entry = {relocation->offset,
                           GELF_R_INFO(writer->symbol_numbers[relocation->symbol], relocation->type),
                           (int64_t)((uint64_t)relocation->addend + (uint64_t)relocation->bias)};
        writer->is_sound &= has_addends ? gelf_update_rela(data, i, &entry)
                                        : gelf_update_rel(data, i, &(GElf_Rel){entry.r_offset, entry.r_info});
    }
}

static void elf_add_contents(ElfWriter *writer, const Section *section) {
    GElf_Shdr header = {.sh_type = section->type,
                        .sh_flags = section->flags | (section->group ? SHF_GROUP : 0),
                        .sh_link =
                            section->described ? writer->section_numbers[section->described->number] : 0,
                        .sh_addralign = section->alignment};
    elf_add_section(writer, section->name, header,
                    (Elf_Data){.d_buf = section->bytes.items, .d_size = section->size});
    if (section->relocations.count)
        elf_add_relocations(writer, section);
}

// The names must come next.
static void elf_add_symbols(ElfWriter *writer) {
    GElf_Shdr header = {.sh_type = SHT_SYMTAB, .sh_info = writer->first_global};
    bool has_far_sections = writer->symbol_table > SHN_LORESERVE;
    header.sh_link = writer->symbol_table + 1 + has_far_sections;
    Elf_Data *data = elf_add_table(writer, ".symtab", header, ELF_T_SYM, writer->symbols.count), *far = NULL;
    if (has_far_sections)
        far = elf_add_table(writer, ".symtab_shndx",
                            (GElf_Shdr){.sh_type = SHT_SYMTAB_SHNDX, .sh_link = writer->symbol_table},
                            ELF_T_WORD, writer->symbols.count);
    for (int i = 0; (size_t)i < writer->symbols.count; i++)
        writer->is_sound &= gelf_update_symshndx(data, far, i, &writer->symbols.items[i].entry,
                                                 writer->symbols.items[i].far_section);
}

// Returns the number of the table of names.
static size_t elf_add_sections(ElfWriter *writer) {
    const Object *object = writer->object;
    for (size_t i = 0; i < object->groups.count; i++)
        elf_add_group(writer, object->groups.items[i], writer->signatures[i]);
    VECTOR_EACH (section, &object->sections)
        elf_add_contents(writer, *section);
    elf_add_symbols(writer);
    GElf_Shdr header = {.sh_name = elf_add_name(writer, ".strtab"), .sh_type = SHT_STRTAB, .sh_addralign = 1};
    Elf_Data *names = elf_add_section(writer, NULL, header, (Elf_Data){0});
    size_t count = 0;
    writer->is_sound &= elf_getshdrnum(writer->elf, &count) == 0;
    const BuildAttributes *attributes = &object->build_attributes;
    if (attributes->name)
        elf_add_section(writer, attributes->name, (GElf_Shdr){.sh_type = attributes->type, .sh_addralign = 1},
                        (Elf_Data){.d_buf = attributes->bytes.items, .d_size = attributes->bytes.count});
    if (names) {
        names->d_buf = writer->names.items;
        names->d_size = writer->names.count;
    }
    return count - 1;
}

// Returns the size of the file, or -1.
static int64_t elf_lay_out(ElfWriter *writer, int descriptor) {
    const ObjectTarget *target = writer->object->target;
    elf_version(EV_CURRENT);
    writer->elf = elf_begin(descriptor, ELF_C_WRITE, NULL);
    GElf_Ehdr header;
    if (!gelf_newehdr(writer->elf, target->is_64_bit ? ELFCLASS64 : ELFCLASS32) ||
        !gelf_getehdr(writer->elf, &header))
        return -1;
    header.e_ident[EI_DATA] = ELFDATA2LSB;
    // Only then does GNU ld heed the type and the flag.
    VECTOR_EACH (symbol, &writer->object->symbols)
        if (symbol->type == STT_GNU_IFUNC)
            header.e_ident[EI_OSABI] = ELFOSABI_GNU;
    VECTOR_EACH (section, &writer->object->sections)
        if ((*section)->flags & SHF_GNU_RETAIN)
            header.e_ident[EI_OSABI] = ELFOSABI_GNU;
    header.e_type = ET_REL;
    header.e_machine = target->machine;
    header.e_flags = target->flags;
    header.e_version = EV_CURRENT;
    size_t names = elf_add_sections(writer);
    header.e_shstrndx = (GElf_Half)(names >= SHN_LORESERVE ? SHN_XINDEX : names);
    if (names >= SHN_LORESERVE)
        writer->is_sound &=
            gelf_update_shdr(elf_getscn(writer->elf, 0), &(GElf_Shdr){.sh_link = (GElf_Word)names});
    return writer->is_sound && gelf_update_ehdr(writer->elf, &header) ? elf_update(writer->elf, ELF_C_NULL)
                                                                      : -1;
}

// Puts structures into the file, in its byte order.
static void elf_store(ElfWriter *writer, Bytes file, uint64_t offset, Elf_Data data) {
    Elf_Data place = {
        .d_buf = (char *)file.data + offset, .d_size = file.size - offset, .d_version = EV_CURRENT};
    data.d_version = EV_CURRENT;
    writer->is_sound &= !data.d_size || gelf_xlatetof(writer->elf, &place, &data, ELFDATA2LSB);
}

static void elf_store_all(ElfWriter *writer, Bytes file) {
    Elf *elf = writer->elf;
    bool is_wide = writer->object->target->is_64_bit;
    GElf_Ehdr header = {0};
    size_t count = 0;
    writer->is_sound &= gelf_getehdr(elf, &header) && elf_getshdrnum(elf, &count) == 0;
    elf_store(writer, file, 0,
              (Elf_Data){.d_buf = is_wide ? (void *)elf64_getehdr(elf) : elf32_getehdr(elf),
                         .d_type = ELF_T_EHDR,
                         .d_size = header.e_ehsize});
    for (size_t i = 0; i < count && writer->is_sound; i++) {
        Elf_Scn *section = elf_getscn(elf, i);
        GElf_Shdr described = {0};
        writer->is_sound = gelf_getshdr(section, &described);
        elf_store(writer, file, header.e_shoff + i * header.e_shentsize,
                  (Elf_Data){.d_buf = is_wide ? (void *)elf64_getshdr(section) : elf32_getshdr(section),
                             .d_type = ELF_T_SHDR,
                             .d_size = header.e_shentsize});
        if (i && described.sh_type != SHT_NOBITS)
            elf_store(writer, file, described.sh_offset, *writer->contents.items[i - 1]);
    }
}

// libelf lays the file out, and wants a descriptor even for that. It would write with a call for each
// section.
Bytes object_write_elf(const Object *object) {
    ElfWriter writer = {.object = object, .arena = object->arena, .is_sound = true};
    elf_number_sections(&writer);
    elf_list_symbols(&writer);
    int descriptor = eventfd(0, EFD_CLOEXEC);
    int64_t size = descriptor < 0 ? -1 : elf_lay_out(&writer, descriptor);
    Bytes file = {0};
    if (size >= 0) {
        file = (Bytes){arena_allocate(object->arena, (size_t)size), (size_t)size};
        elf_store_all(&writer, file);
    }
    int problem = elf_errno();
    elf_end(writer.elf);
    if (descriptor >= 0)
        close(descriptor);
    if (size < 0 || !writer.is_sound)
        failure_system(object->failure, "cannot lay out the object file: %s",
                       problem ? elf_errmsg(problem) : "out of memory or descriptors");
    return file;
}
