// Most of a short job's time goes in page faults: fork does not pass on the page tables of mapped files, and
// every new page of the heap faults too. One huge page stands for 512.
#include "runner/engine/warm/preload/preload.h"

#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    PAGES_HUGE = 2 << 20,
    PAGES_HEAP_BYTES = 30 << 20,
    PAGES_PLENTY_MEBIBYTES = 3 << 10,
    PAGES_SETTING_BYTES = 256
};

static uintptr_t pages_round_down(uintptr_t address) {
    return address & -(uintptr_t)PAGES_HUGE;
}

static uintptr_t pages_round_up(uintptr_t address) {
    return pages_round_down(address + PAGES_HUGE - 1);
}

// "" if the kernel has no such file.
static const char *pages_read_setting(const char *path, char text[static PAGES_SETTING_BYTES]) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = descriptor < 0 ? 0 : read(descriptor, text, PAGES_SETTING_BYTES - 1);
    if (descriptor >= 0)
        close(descriptor);
    text[MAXIMUM(size, 0)] = '\0';
    return text;
}

static bool pages_are_offered(void) {
    char mode[PAGES_SETTING_BYTES];
    return *pages_read_setting("/sys/kernel/mm/transparent_hugepage/enabled", mode) &&
           !strstr(mode, "[never]") && prctl(PR_GET_THP_DISABLE, 0, 0, 0, 0) == 0;
}

// A copy of LLVM's code takes 100 to 200 MB in each server. A container may have less than its machine.
static bool pages_are_plentiful(void) {
    static const char AVAILABLE[] = "MemAvailable:";
    char text[PAGES_SETTING_BYTES];
    unsigned long long limit = strtoull(pages_read_setting("/sys/fs/cgroup/memory.max", text), NULL, 10);
    const char *line = strstr(pages_read_setting("/proc/meminfo", text), AVAILABLE);
    return line && strtoull(line + strlen(AVAILABLE), NULL, 10) >> 10 >= PAGES_PLENTY_MEBIBYTES &&
           (!limit || limit >> 20 >= PAGES_PLENTY_MEBIBYTES);
}

// Leaves malloc with untouched room that starts at the end of a huge page, since it writes a header there.
void pages_prepare_heap(void) {
    enum { MARGIN = 64 };
    if (getenv(WARM_FRUGAL_VARIABLE) || !pages_are_offered())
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
    char *copy = area + (pages_round_up((uintptr_t)area) - (uintptr_t)area);
    void *original = (void *)start; // NOLINT(performance-no-int-to-ptr)
    if (madvise(copy, size, MADV_HUGEPAGE) == 0) {
        memcpy(copy, original, size);
        __builtin___clear_cache(copy, copy + size);
        if (mprotect(copy, size, protection) == 0)
            mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, original);
    }
    munmap(area, room);
}

// The ends of a segment stay as they are: as small pages of our own they would slow every fork.
static int pages_gather_object(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        bool is_constant = segment->p_type == PT_GNU_RELRO ||
                           (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R);
        uintptr_t address = object->dlpi_addr + segment->p_vaddr;
        uintptr_t start = pages_round_up(address), end = pages_round_down(address + segment->p_memsz);
        if (is_constant && start < end)
            pages_replace(start, end, PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0));
    }
    return 0;
}

void pages_gather_code(void) {
    if (pages_are_offered() && pages_are_plentiful())
        dl_iterate_phdr(pages_gather_object, NULL);
}
