// Reading and writing objects, through libelf.
#include "runner/tools/hybrid/object.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool object_describes_code(const ObjectSection *section) {
    return !(section->header.sh_flags & SHF_ALLOC) || section->header.sh_flags & SHF_LINK_ORDER ||
           text_equal(section->name, ".eh_frame");
}

bool *object_find_relocated(Arena *arena, const Object *object) {
    bool *relocated = ARENA_ARRAY(arena, bool, object->sections.count);
    VECTOR_EACH (section, &object->sections)
        if (section->relocations.count)
            relocated[section->header.sh_info] = true;
    return relocated;
}

static bool object_holds_relocations(const GElf_Shdr *header) {
    return header->sh_type == SHT_REL || header->sh_type == SHT_RELA;
}

static void object_read_relocations(Arena *arena, Elf_Data *data, ObjectSection *section) {
    GElf_Rela full;
    GElf_Rel brief;
    for (int i = 0; section->header.sh_type == SHT_RELA && gelf_getrela(data, i, &full); i++)
        VECTOR_PUSH(arena, &section->relocations, full);
    for (int i = 0; section->header.sh_type == SHT_REL && gelf_getrel(data, i, &brief); i++)
        VECTOR_PUSH(arena, &section->relocations, (GElf_Rela){brief.r_offset, brief.r_info, 0});
}

static bool object_read_symbols(Arena *arena, Elf *elf, Elf_Data *data, size_t strings, Object *object) {
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(elf, strings, entry.st_name);
        if (!name)
            return false;
        VECTOR_PUSH(arena, &object->symbols, (ObjectSymbol){entry, text_copy(arena, name)});
    }
    return true;
}

static bool object_read_section(Arena *arena, Elf *elf, size_t index, Object *object) {
    Elf_Scn *handle = elf_getscn(elf, index);
    ObjectSection section = {0};
    const char *name = handle && gelf_getshdr(handle, &section.header)
                           ? elf_strptr(elf, object->header.e_shstrndx, section.header.sh_name)
                           : NULL;
    if (!name)
        return false;
    section.name = text_copy(arena, name);
    if (section.header.sh_type == SHT_SYMTAB) {
        object->symbol_table = index;
        if (!object_read_symbols(arena, elf, elf_getdata(handle, NULL), section.header.sh_link, object))
            return false;
    } else if (object_holds_relocations(&section.header)) {
        object_read_relocations(arena, elf_getdata(handle, NULL), &section);
    } else if (section.header.sh_type != SHT_NOBITS && section.header.sh_size) {
        const Elf_Data *data = elf_rawdata(handle, NULL);
        if (!data)
            return false;
        section.contents = (Bytes){arena_copy(arena, data->d_buf, data->d_size), data->d_size};
    }
    VECTOR_PUSH(arena, &object->sections, section);
    return true;
}

static bool object_is_consistent(const Object *object) {
    VECTOR_EACH (symbol, &object->symbols)
        if (object_home(symbol) >= object->sections.count)
            return false;
    VECTOR_EACH (section, &object->sections)
        VECTOR_EACH (relocation, &section->relocations)
            if (section->header.sh_info >= object->sections.count ||
                GELF_R_SYM(relocation->r_info) >= object->symbols.count)
                return false;
    return object->symbols.count;
}

static bool object_parse(Arena *arena, Elf *elf, Object *object, Error *error) {
    if (!elf || !gelf_getehdr(elf, &object->header) || object->header.e_type != ET_REL)
        return error_set(error, "it is not an ELF object");
    if (!object->header.e_shnum || object->header.e_shnum >= SHN_LORESERVE)
        return error_set(error, "it has more than %d sections, the limit for a hybrid", SHN_LORESERVE - 1);
    bool read = true;
    for (size_t i = 0; read && i < object->header.e_shnum; i++)
        read = object_read_section(arena, elf, i, object);
    return (read && object_is_consistent(object)) || error_set(error, "it is damaged");
}

bool object_read(Arena *arena, const char *path, Object *object, Error *error) {
    Arena scratch = {0};
    Bytes file;
    *object = (Object){0};
    elf_version(EV_CURRENT);
    bool read = file_read(&scratch, path, SIZE_MAX, &file, error);
    Elf *elf = read ? elf_memory((char *)file.data, file.size) : NULL;
    read = read && object_parse(arena, elf, object, error);
    elf_end(elf);
    arena_release(&scratch);
    return read;
}

// The old string table stays in front, as it may hold the names of the sections too.
static Bytes object_extend_strings(Arena *arena, const Object *object, Bytes old) {
    size_t size = old.size;
    VECTOR_EACH (symbol, &object->symbols)
        size += strlen(symbol->name) + 1;
    char *strings = memcpy(arena_allocate(arena, size), old.data, old.size), *next = strings + old.size;
    VECTOR_EACH (symbol, &object->symbols)
        next = stpcpy(next, symbol->name) + 1;
    return (Bytes){strings, size};
}

static void object_make_table(Arena *arena, Elf *elf, Elf_Data *data, Elf_Type type, size_t count) {
    data->d_type = type;
    data->d_size = gelf_fsize(elf, type, count, EV_CURRENT);
    data->d_buf = arena_allocate(arena, data->d_size);
}

// Returns the number of local symbols.
static size_t object_write_symbols(Arena *arena, Elf *elf, const Object *object, size_t name,
                                   Elf_Data *data) {
    size_t locals = 0;
    object_make_table(arena, elf, data, ELF_T_SYM, object->symbols.count);
    VECTOR_EACH (symbol, &object->symbols) {
        GElf_Sym entry = symbol->entry;
        entry.st_name = *symbol->name ? (GElf_Word)name : 0;
        gelf_update_sym(data, (int)(symbol - object->symbols.items), &entry);
        name += strlen(symbol->name) + 1;
        locals += object_is_local(symbol);
    }
    return locals;
}

static void object_write_relocations(Arena *arena, Elf *elf, const ObjectSection *section, Elf_Data *data) {
    bool has_addends = section->header.sh_type == SHT_RELA;
    object_make_table(arena, elf, data, has_addends ? ELF_T_RELA : ELF_T_REL, section->relocations.count);
    VECTOR_EACH (relocation, &section->relocations) {
        int index = (int)(relocation - section->relocations.items);
        if (has_addends)
            gelf_update_rela(data, index, relocation);
        else
            gelf_update_rel(data, index, &(GElf_Rel){relocation->r_offset, relocation->r_info});
    }
}

static bool object_write_section(Arena *arena, Elf *elf, const Object *object, size_t index) {
    const ObjectSection *section = &object->sections.items[index];
    size_t strings = object->sections.items[object->symbol_table].header.sh_link;
    Bytes old_strings = object->sections.items[strings].contents;
    GElf_Shdr header = section->header;
    Elf_Scn *handle = elf_newscn(elf);
    Elf_Data *data = handle ? elf_newdata(handle) : NULL;
    if (!data)
        return false;
    Bytes contents = index == strings ? object_extend_strings(arena, object, old_strings) : section->contents;
    data->d_align = header.sh_addralign = MAXIMUM(header.sh_addralign, 1);
    data->d_buf = (void *)contents.data;
    data->d_size = header.sh_type == SHT_NOBITS ? header.sh_size : contents.size;
    if (index == object->symbol_table)
        header.sh_info = (GElf_Word)object_write_symbols(arena, elf, object, old_strings.size, data);
    else if (object_holds_relocations(&header))
        object_write_relocations(arena, elf, section, data);
    return gelf_update_shdr(handle, &header);
}

bool object_write(Arena *arena, const Object *object, const char *path, Error *error) {
    int descriptor = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return error_set_system(error, "cannot write %s", path);
    GElf_Ehdr header = object->header;
    Elf *elf = elf_begin(descriptor, ELF_C_WRITE, NULL);
    bool written = elf && gelf_newehdr(elf, header.e_ident[EI_CLASS]) && gelf_update_ehdr(elf, &header);
    for (size_t i = 1; written && i < object->sections.count; i++)
        written = object_write_section(arena, elf, object, i);
    written = (written && elf_update(elf, ELF_C_WRITE) >= 0) ||
              error_set(error, "cannot write %s: %s", path, elf_errmsg(-1));
    elf_end(elf);
    close(descriptor);
    return written;
}
