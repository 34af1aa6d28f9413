// Reading and writing objects, through libelf.
#include "runner/hybrid/half.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool half_describes_code(const HalfSection *section) {
    return !(section->header.sh_flags & SHF_ALLOC) || section->header.sh_flags & SHF_LINK_ORDER ||
           text_equal(section->name, ".eh_frame");
}

bool *half_find_relocated(Arena *arena, const Half *half) {
    bool *relocated = ARENA_ARRAY(arena, bool, half->sections.count);
    VECTOR_EACH (section, &half->sections)
        if (section->relocations.count)
            relocated[section->header.sh_info] = true;
    return relocated;
}

static bool half_holds_relocations(const GElf_Shdr *header) {
    return header->sh_type == SHT_REL || header->sh_type == SHT_RELA;
}

static void half_read_relocations(Arena *arena, Elf_Data *data, HalfSection *section) {
    GElf_Rela full;
    GElf_Rel brief;
    for (int i = 0; section->header.sh_type == SHT_RELA && gelf_getrela(data, i, &full); i++)
        VECTOR_PUSH(arena, &section->relocations, full);
    for (int i = 0; section->header.sh_type == SHT_REL && gelf_getrel(data, i, &brief); i++)
        VECTOR_PUSH(arena, &section->relocations, (GElf_Rela){brief.r_offset, brief.r_info, 0});
}

static bool half_read_symbols(Arena *arena, Elf *elf, Elf_Data *data, size_t strings, Half *half) {
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(elf, strings, entry.st_name);
        if (!name)
            return false;
        VECTOR_PUSH(arena, &half->symbols, (HalfSymbol){entry, text_copy(arena, name)});
    }
    return true;
}

static bool half_read_section(Arena *arena, Elf *elf, size_t index, Half *half) {
    Elf_Scn *handle = elf_getscn(elf, index);
    HalfSection section = {0};
    const char *name = handle && gelf_getshdr(handle, &section.header)
                           ? elf_strptr(elf, half->header.e_shstrndx, section.header.sh_name)
                           : NULL;
    if (!name)
        return false;
    section.name = text_copy(arena, name);
    if (section.header.sh_type == SHT_SYMTAB) {
        half->symbol_table = index;
        if (!half_read_symbols(arena, elf, elf_getdata(handle, NULL), section.header.sh_link, half))
            return false;
    } else if (half_holds_relocations(&section.header)) {
        half_read_relocations(arena, elf_getdata(handle, NULL), &section);
    } else if (section.header.sh_type != SHT_NOBITS && section.header.sh_size) {
        const Elf_Data *data = elf_rawdata(handle, NULL);
        if (!data)
            return false;
        section.contents = (Bytes){arena_copy(arena, data->d_buf, data->d_size), data->d_size};
    }
    VECTOR_PUSH(arena, &half->sections, section);
    return true;
}

static bool half_is_consistent(const Half *half) {
    VECTOR_EACH (symbol, &half->symbols)
        if (half_home(symbol) >= half->sections.count)
            return false;
    VECTOR_EACH (section, &half->sections)
        VECTOR_EACH (relocation, &section->relocations)
            if (section->header.sh_info >= half->sections.count ||
                GELF_R_SYM(relocation->r_info) >= half->symbols.count)
                return false;
    return half->symbols.count;
}

static bool half_parse(Arena *arena, Elf *elf, Half *half, Error *error) {
    if (!elf || !gelf_getehdr(elf, &half->header) || half->header.e_type != ET_REL)
        return error_set(error, "it is not an ELF object");
    if (!half->header.e_shnum || half->header.e_shnum >= SHN_LORESERVE)
        return error_set(error, "it has more than %d sections, the limit for a hybrid", SHN_LORESERVE - 1);
    bool read = true;
    for (size_t i = 0; read && i < half->header.e_shnum; i++)
        read = half_read_section(arena, elf, i, half);
    return (read && half_is_consistent(half)) || error_set(error, "it is damaged");
}

bool half_read(Arena *arena, const char *path, Half *half, Error *error) {
    Arena scratch = {0};
    Bytes file;
    *half = (Half){0};
    elf_version(EV_CURRENT);
    bool read = file_read(&scratch, path, SIZE_MAX, &file, error);
    Elf *elf = read ? elf_memory((char *)file.data, file.size) : NULL;
    read = read && half_parse(arena, elf, half, error);
    elf_end(elf);
    arena_release(&scratch);
    return read;
}

// The old string table stays in front, as it may hold the names of the sections too.
static Bytes half_extend_strings(Arena *arena, const Half *half, Bytes old) {
    size_t size = old.size;
    VECTOR_EACH (symbol, &half->symbols)
        size += strlen(symbol->name) + 1;
    char *strings = memcpy(arena_allocate(arena, size), old.data, old.size), *next = strings + old.size;
    VECTOR_EACH (symbol, &half->symbols)
        next = stpcpy(next, symbol->name) + 1;
    return (Bytes){strings, size};
}

static void half_make_table(Arena *arena, Elf *elf, Elf_Data *data, Elf_Type type, size_t count) {
    data->d_type = type;
    data->d_size = gelf_fsize(elf, type, count, EV_CURRENT);
    data->d_buf = arena_allocate(arena, data->d_size);
}

// Returns the number of local symbols.
static size_t half_write_symbols(Arena *arena, Elf *elf, const Half *half, size_t name, Elf_Data *data) {
    size_t locals = 0;
    half_make_table(arena, elf, data, ELF_T_SYM, half->symbols.count);
    VECTOR_EACH (symbol, &half->symbols) {
        GElf_Sym entry = symbol->entry;
        entry.st_name = *symbol->name ? (GElf_Word)name : 0;
        gelf_update_sym(data, (int)(symbol - half->symbols.items), &entry);
        name += strlen(symbol->name) + 1;
        locals += half_is_local(symbol);
    }
    return locals;
}

static void half_write_relocations(Arena *arena, Elf *elf, const HalfSection *section, Elf_Data *data) {
    bool has_addends = section->header.sh_type == SHT_RELA;
    half_make_table(arena, elf, data, has_addends ? ELF_T_RELA : ELF_T_REL, section->relocations.count);
    VECTOR_EACH (relocation, &section->relocations) {
        int index = (int)(relocation - section->relocations.items);
        if (has_addends)
            gelf_update_rela(data, index, relocation);
        else
            gelf_update_rel(data, index, &(GElf_Rel){relocation->r_offset, relocation->r_info});
    }
}

static bool half_write_section(Arena *arena, Elf *elf, const Half *half, size_t index) {
    const HalfSection *section = &half->sections.items[index];
    size_t strings = half->sections.items[half->symbol_table].header.sh_link;
    Bytes old_strings = half->sections.items[strings].contents;
    GElf_Shdr header = section->header;
    Elf_Scn *handle = elf_newscn(elf);
    Elf_Data *data = handle ? elf_newdata(handle) : NULL;
    if (!data)
        return false;
    Bytes contents = index == strings ? half_extend_strings(arena, half, old_strings) : section->contents;
    data->d_align = header.sh_addralign = MAXIMUM(header.sh_addralign, 1);
    data->d_buf = (void *)contents.data;
    data->d_size = header.sh_type == SHT_NOBITS ? header.sh_size : contents.size;
    if (index == half->symbol_table)
        header.sh_info = (GElf_Word)half_write_symbols(arena, elf, half, old_strings.size, data);
    else if (half_holds_relocations(&header))
        half_write_relocations(arena, elf, section, data);
    return gelf_update_shdr(handle, &header);
}

bool half_write(Arena *arena, const Half *half, const char *path, Error *error) {
    int descriptor = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return error_set_system(error, "cannot write %s", path);
    GElf_Ehdr header = half->header;
    Elf *elf = elf_begin(descriptor, ELF_C_WRITE, NULL);
    bool written = elf && gelf_newehdr(elf, header.e_ident[EI_CLASS]) && gelf_update_ehdr(elf, &header);
    for (size_t i = 1; written && i < half->sections.count; i++)
        written = half_write_section(arena, elf, half, i);
    written = (written && elf_update(elf, ELF_C_WRITE) >= 0) ||
              error_set(error, "cannot write %s: %s", path, elf_errmsg(-1));
    elf_end(elf);
    close(descriptor);
    return written;
}
