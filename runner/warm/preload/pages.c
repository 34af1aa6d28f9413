// Most of a short job's time goes in page faults: fork does not pass on the page tables of mapped files, and
// every new page of the heap faults too. One huge page stands for 512.
#include "runner/warm/preload/preload.h"

#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGES_HUGE = 2 << 20, PAGES_HEAP_BYTES = 30 << 20 };

static uintptr_t pages_round_down(uintptr_t address) {
    return address & -(uintptr_t)PAGES_HUGE;
}

static uintptr_t pages_round_up(uintptr_t address) {
    return pages_round_down(address + PAGES_HUGE - 1);
}

static bool pages_are_offered(void) {
    char mode[64] = "";
    int descriptor = open("/sys/kernel/mm/transparent_hugepage/enabled", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool offered = read(descriptor, mode, sizeof mode - 1) > 0 && !strstr(mode, "[never]");
    close(descriptor);
    return offered && prctl(PR_GET_THP_DISABLE, 0, 0, 0, 0) == 0;
}

// Leaves malloc with untouched room that starts at the end of a huge page, since it writes a header there.
void pages_prepare_heap(void) {
    enum { MARGIN = 64 };
    if (!pages_are_offered())
        return;
    mallopt(M_MMAP_THRESHOLD, PAGES_HEAP_BYTES + PAGES_HUGE);
    mallopt(M_TRIM_THRESHOLD, 2 * PAGES_HEAP_BYTES);
    char *room = malloc(PAGES_HEAP_BYTES);
    if (!room)
        return;
    size_t skipped = pages_round_up((uintptr_t)room + MARGIN + 1) - (uintptr_t)room;
    madvise(room + skipped, pages_round_down(PAGES_HEAP_BYTES - skipped), MADV_HUGEPAGE);
    static void *volatile kept;
    kept = realloc(room, skipped - MARGIN);
    (void)kept;
}

// Puts a copy in the place of a range that nothing writes to. mremap swaps them in one step.
static void pages_replace(uintptr_t start, uintptr_t end, int protection) {
    size_t size = end - start, room = size + PAGES_HUGE;
    char *area = mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED)
        return;
    char *copy = area + (start - (uintptr_t)area) % PAGES_HUGE;
    void *original = (void *)start; // NOLINT(performance-no-int-to-ptr)
    if (madvise(copy, size, MADV_HUGEPAGE) == 0) {
        memcpy(copy, original, size);
        __builtin___clear_cache(copy, copy + size);
        if (mprotect(copy, size, protection) == 0)
            mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, original);
    }
    munmap(area, room);
}

static int pages_gather_object(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum;
         segment++) {
        bool is_constant = segment->p_type == PT_GNU_RELRO ||
                           (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R);
        uintptr_t start = object->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (is_constant && segment->p_memsz >= 64 * page)
            pages_replace((start + page - 1) & -page, end & -page,
                          PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0));
    }
    return 0;
}

void pages_gather_code(void) {
    if (pages_are_offered())
        dl_iterate_phdr(pages_gather_object, NULL);
}
