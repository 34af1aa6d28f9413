// System V's format: a member named "/" holds a count, each symbol's member as an offset, and the names.
#include "runner/toolchain/platform/archive.h"

#include <ar.h>
#include <endian.h>
#include <gelf.h>
#include <string.h>

enum { ARCHIVE_FILE_LIMIT = 64 << 20 };

typedef struct ArchiveMember {
    Bytes contents;
    TextList symbols;
} ArchiveMember;

// st_info is one byte, so it can be changed in the file's own bytes on any host.
static void archive_weaken_table(Arena *arena, Elf *elf, Elf_Scn *table, const GElf_Shdr *header,
                                 ArchiveMember *member) {
    bool is_wide = gelf_getclass(elf) == ELFCLASS64;
    size_t size = is_wide ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
    size_t place = is_wide ? offsetof(Elf64_Sym, st_info) : offsetof(Elf32_Sym, st_info);
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (!name || GELF_ST_BIND(symbol.st_info) == STB_LOCAL || symbol.st_shndx == SHN_UNDEF)
            continue;
        ((unsigned char *)member->contents.data)[header->sh_offset + (size_t)i * size + place] =
            GELF_ST_INFO(STB_WEAK, GELF_ST_TYPE(symbol.st_info));
        VECTOR_PUSH(arena, &member->symbols, text_copy(arena, name));
    }
}

static bool archive_read_member(Arena *arena, const char *path, ArchiveMember *member, Error *error) {
    if (!file_read(arena, path, ARCHIVE_FILE_LIMIT, &member->contents, error))
        return false;
    Elf *elf = elf_memory((char *)member->contents.data, member->contents.size);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
            archive_weaken_table(arena, elf, section, &header, member);
    elf_end(elf);
    return member->symbols.count || error_set(error, "%s is not an ELF object with symbols", path_name(path));
}

static size_t archive_member_size(size_t contents) {
    return sizeof(struct ar_hdr) + contents + contents % 2;
}

// Returns where the contents go.
static char *archive_put_header(Arena *arena, char *place, const char *name, size_t size) {
    const char *header = text_format(arena, "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG,
                                     text_format(arena, "%.15s/", name), 0, 0, 0, 644, size);
    return mempcpy(place, header, sizeof(struct ar_hdr));
}

static char *archive_put_number(char *place, size_t number) {
    uint32_t word = htobe32((uint32_t)number);
    return mempcpy(place, &word, sizeof word);
}

bool archive_make(Arena *arena, const TextList *paths, Bytes *archive, Error *error) {
    elf_version(EV_CURRENT);
    ArchiveMember *members = ARENA_ARRAY(arena, ArchiveMember, paths->count);
    size_t symbol_count = 0, index_size = sizeof(uint32_t), size = SARMAG;
    for (size_t i = 0; i < paths->count; i++) {
        if (!archive_read_member(arena, paths->items[i], &members[i], error))
            return false;
        symbol_count += members[i].symbols.count;
        size += archive_member_size(members[i].contents.size);
        VECTOR_EACH (name, &members[i].symbols)
            index_size += sizeof(uint32_t) + strlen(*name) + 1;
    }
    size += archive_member_size(index_size);
    char *data = arena_allocate(arena, size);
    char *offsets = archive_put_header(arena, mempcpy(data, ARMAG, SARMAG), "", index_size);
    offsets = archive_put_number(offsets, symbol_count);
    char *names = offsets + symbol_count * sizeof(uint32_t);
    for (size_t i = 0, offset = SARMAG + archive_member_size(index_size); i < paths->count; i++) {
        Bytes contents = members[i].contents;
        memcpy(archive_put_header(arena, data + offset, path_name(paths->items[i]), contents.size),
               contents.data, contents.size);
        VECTOR_EACH (name, &members[i].symbols) {
            offsets = archive_put_number(offsets, offset);
            names = stpcpy(names, *name) + 1;
        }
        offset += archive_member_size(contents.size);
    }
    *archive = (Bytes){data, size};
    return true;
}

bool archive_list_symbols(Arena *arena, const char *path, TextList *names, Error *error) {
    Arena scratch = {0};
    Bytes contents;
    bool done = file_read(&scratch, path, ARCHIVE_FILE_LIMIT, &contents, error);
    if (done) {
        elf_version(EV_CURRENT);
        Elf *elf = elf_memory((char *)contents.data, contents.size);
        size_t count;
        const Elf_Arsym *symbol = elf ? elf_getarsym(elf, &count) : NULL;
        done = symbol || error_set(error, "%s is not a library with an index", path);
        for (; symbol && symbol->as_name; symbol++)
            VECTOR_PUSH(arena, names, text_copy(arena, symbol->as_name));
        elf_end(elf);
    }
    arena_release(&scratch);
    return done;
}
