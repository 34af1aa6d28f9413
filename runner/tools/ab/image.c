#include "runner/tools/ab/image.h"

#include <gelf.h>

Fingerprint image_fingerprint(Bytes executable) {
    Fingerprint print = {0};
    size_t count = 0;
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)executable.data, executable.size);
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC) || header.sh_type == SHT_NOTE)
            continue;
        const Elf_Data *data = elf_rawdata(section, NULL);
        fingerprint_number(&print, header.sh_addr);
        fingerprint_number(&print, header.sh_size);
        if (data && data->d_buf)
            fingerprint_bytes(&print, data->d_buf, data->d_size);
        count++;
    }
    elf_end(elf);
    print.uncertain = !count;
    return print;
}
