// Machine, sizes and code hash, through libelf.
#include "runner/toolchain/platform/inspect.h"

#include "results/json.h"

#include <gelf.h>
#include <xxhash.h>

typedef struct Inspection {
    CodeMetrics metrics; // first, for the judge
    const Target *target;
    bool lists_sizes;
} Inspection;

static bool inspect_header(Elf *elf, const Target *target, Error *error) {
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header) || (header.e_type != ET_EXEC && header.e_type != ET_DYN))
        return error_set(error, "the linker's output is not an ELF executable");
    unsigned bits = gelf_getclass(elf) == ELFCLASS64 ? 64 : 32;
    return !target || (header.e_machine == target->elf_machine && bits == target->elf_bits) ||
           error_set(
               error,
               "the executable is for the wrong machine: %u-bit ELF machine %u, where %s is %u-bit machine %u",
               bits, header.e_machine, target->name, target->elf_bits, target->elf_machine);
}

static bool inspect_sections(Elf *elf, CodeMetrics *metrics, Error *error) {
    uint64_t size = 0, hash = 0;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            return error_set(error, "the executable is damaged: %s", elf_errmsg(-1));
        if (header.sh_type != SHT_PROGBITS || !(header.sh_flags & SHF_ALLOC) || !header.sh_size)
            continue;
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (!data)
            return error_set(error, "the executable is damaged: %s", elf_errmsg(-1));
        hash = XXH3_64bits_withSeed(data->d_buf, data->d_size, hash);
        size += header.sh_flags & SHF_EXECINSTR ? header.sh_size : 0;
    }
    // An executable may be stripped of its section table, and then we know neither.
    metrics->text_bytes = (Measure){size != 0, (int64_t)size};
    metrics->code_hash = (Measure){size != 0, (int64_t)hash};
    return true;
}

// As llvm-size chooses them: all but the tables that only a linker reads.
static bool inspect_is_listed(const GElf_Shdr *header) {
    if (header->sh_type == SHT_STRTAB || header->sh_type == SHT_REL || header->sh_type == SHT_RELA)
        return header->sh_flags & SHF_ALLOC;
    return header->sh_type != SHT_NULL && header->sh_type != SHT_SYMTAB;
}

static const char *inspect_list_sizes(Arena *arena, Elf *elf, size_t file_size) {
    json_t *sizes = json_pack("{sI}", "size", (json_int_t)file_size);
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && inspect_is_listed(&header))
            json_object_set_new(sizes, text_format(arena, "size.%s", name),
                                json_integer((json_int_t)header.sh_size));
    }
    return record_json_keep(arena, sizes);
}

static bool inspect_perform(Task *task, Error *error) {
    Inspection *inspection = task->data;
    const Artifact *file = graph_read(task->graph, task->inputs.items[0], error);
    if (!file)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)file->contents.data, file->contents.size);
    bool sound =
        inspect_header(elf, inspection->target, error) && inspect_sections(elf, &inspection->metrics, error);
    if (sound && inspection->lists_sizes)
        inspection->metrics.sizes = inspect_list_sizes(&task->graph->arena, elf, file->contents.size);
    elf_end(elf);
    return sound;
}

Task inspect_task(Arena *arena, const Target *target, const char *directory, const char *executable,
                  bool lists_sizes) {
    return (Task){{.directory = directory, .inputs = text_list_of(arena, executable)},
                  .perform = inspect_perform,
                  .data = arena_copy(arena, &(Inspection){.target = target, .lists_sizes = lists_sizes},
                                     sizeof(Inspection))};
}
