// x86 is swept from the start, since the bytes of rdtsc are common inside and across other instructions. The
// other machines' instructions are aligned, and are matched wherever one could begin.
#include "runner/cache/trace/instruction.h"

#include "support/memory.h"

#include <elf.h>
#include <string.h>

// The first bytes of an instruction, lowest first. Thumb has ARM's halves the other way round.
static const struct InstructionPattern {
    unsigned machine, alignment;
    uint32_t mask, value;
    unsigned kind;
} PATTERNS[] = {
    {EM_386, 1, 0xfdff, 0x310f, INSTRUCTION_READS_CLOCK},              // rdtsc, rdpmc
    {EM_386, 1, 0xfbffff, 0xf9010f, INSTRUCTION_READS_CLOCK},          // rdtscp, rdpru
    {EM_386, 1, 0xf0ffff, 0xf0c70f, INSTRUCTION_READS_RANDOM},         // rdrand, rdseed, rdpid
    {EM_386, 1, 0xffff, 0x050f, INSTRUCTION_CALLS_KERNEL},             // syscall
    {EM_386, 1, 0xffff, 0x340f, INSTRUCTION_CALLS_KERNEL},             // sysenter
    {EM_386, 1, 0xffff, 0x80cd, INSTRUCTION_CALLS_KERNEL},             // int 0x80
    {EM_ARM, 4, 0x0ff00f0f, 0x0c500f0e, INSTRUCTION_READS_CLOCK},      // mrrc p15, c14
    {EM_ARM, 2, 0x0f0ffff0, 0x0f0eec50, INSTRUCTION_READS_CLOCK},      // the same in Thumb
    {EM_ARM, 4, 0x0fff0f1f, 0x0e190f1d, INSTRUCTION_READS_CLOCK},      // mrc p15, c9, c13
    {EM_ARM, 2, 0x0f1fffff, 0x0f1dee19, INSTRUCTION_READS_CLOCK},      // the same in Thumb
    {EM_ARM, 4, 0xffffffff, 0xef000000, INSTRUCTION_CALLS_KERNEL},     // svc 0
    {EM_ARM, 2, 0xffff, 0xdf00, INSTRUCTION_CALLS_KERNEL},             // the same in Thumb
    {EM_ARM, 4, 0x0fffffff, 0x0f123456, INSTRUCTION_CALLS_HOST},       // svc 0x123456
    {EM_ARM, 4, 0xffffffff, 0xe10f0070, INSTRUCTION_CALLS_HOST},       // hlt 0xf000
    {EM_ARM, 2, 0xffff, 0xdfab, INSTRUCTION_CALLS_HOST},               // Thumb's svc 0xab
    {EM_ARM, 2, 0xffff, 0xbeab, INSTRUCTION_CALLS_HOST},               // Thumb's bkpt 0xab
    {EM_ARM, 2, 0xffff, 0xbabc, INSTRUCTION_CALLS_HOST},               // Thumb's hlt 0x3c
    {EM_AARCH64, 4, 0xffffffff, 0xd45e0000, INSTRUCTION_CALLS_HOST},   // hlt 0xf000
    {EM_AARCH64, 4, 0xfffff000, 0xd53be000, INSTRUCTION_READS_CLOCK},  // mrs of a timer or an event counter
    {EM_AARCH64, 4, 0xffffff00, 0xd53b9d00, INSTRUCTION_READS_CLOCK},  // mrs pmccntr_el0
    {EM_AARCH64, 4, 0xffffffc0, 0xd53b2400, INSTRUCTION_READS_RANDOM}, // mrs rndr, rndrrs
    {EM_AARCH64, 4, 0xffe0001f, 0xd4000001, INSTRUCTION_CALLS_KERNEL}, // svc
    {EM_RISCV, 2, 0xf60fa07f, 0xc0002073, INSTRUCTION_READS_CLOCK},    // rdcycle, rdtime and their kin
    {EM_RISCV, 2, 0xfff0107f, 0x01501073, INSTRUCTION_READS_RANDOM},   // csrrw seed
    {EM_RISCV, 2, 0xffffffff, 0x00000073, INSTRUCTION_CALLS_KERNEL},   // ecall
    {EM_RISCV, 2, 0xffffffff, 0x01f01013, INSTRUCTION_CALLS_HOST},     // the slli that marks an ebreak
};

// What follows each x86 opcode, in rows of 16:
//   .  nothing    b  a byte    w  2 bytes    e  3 bytes    z  a word of the operand's size, up to 4 bytes
//   m  ModRM      B  ModRM and a byte        Z  ModRM and such a word
//   t  ModRM, and a byte for `test`          T  ModRM, and a word for `test`
//   v  a word up to 8 bytes    a  an address    f  a far address    j  a branch's distance
//   p  it is a prefix          x  it may begin VEX, EVEX or XOP, and else has ModRM
//   8  another opcode and ModRM              A  another opcode, ModRM and a byte
static const char X86_FIRST_MAP[] = "mmmmbz..mmmmbz.."
                                    "mmmmbz..mmmmbz.."
                                    "mmmmbzp.mmmmbzp."
                                    "mmmmbzp.mmmmbzp."
                                    "................"
                                    "................"
                                    "..xmppppzZbB...."
                                    "bbbbbbbbbbbbbbbb"
                                    "BZBBmmmmmmmmmmmx"
                                    "..........f....."
                                    "aaaa....bz......"
                                    "bbbbbbbbvvvvvvvv"
                                    "BBw.xxBZe.w..b.."
                                    "mmmmbb..mmmmmmmm"
                                    "bbbbbbbbjjfb...."
                                    "p.pp..tT......mm";
static const char X86_SECOND_MAP[] = "mmmm.........m.B"
                                     "mmmmmmmmmmmmmmmm"
                                     "bbbb....mmmmmmmm"
                                     "........8.A....."
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "BBBBmmm.mm..mmmm"
                                     "jjjjjjjjjjjjjjjj"
                                     "mmmmmmmmmmmmmmmm"
                                     "...mBmmm...mBmmm"
                                     "mmmmmmmmmmBmmmmm"
                                     "mmBmBBBm........"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm";

enum { X86_PREFIX_LIMIT = 14, X86_WINDOW = 32 };

typedef struct X86Reader {
    const uint8_t *next;
    bool is_64_bit;
    bool short_operand, short_address, wide; // by the prefixes
} X86Reader;

static void x86_skip_prefixes(X86Reader *reader) {
    for (int i = 0; i < X86_PREFIX_LIMIT; i++, reader->next++) {
        uint8_t byte = *reader->next;
        bool is_rex = reader->is_64_bit && byte >> 4 == 4;
        if (!is_rex && X86_FIRST_MAP[byte] != 'p')
            return;
        reader->wide = is_rex && byte & 8;
        reader->short_operand |= byte == 0x66;
        reader->short_address |= byte == 0x67;
    }
}

static void x86_skip_modrm(X86Reader *reader) {
    unsigned mode = *reader->next >> 6, base = *reader->next++ & 7;
    if (mode == 3)
        return;
    if (reader->short_address && !reader->is_64_bit) {
        reader->next += mode ? mode : base == 6 ? 2 : 0;
        return;
    }
    if (base == 4)
        base = *reader->next++ & 7;
    reader->next += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
}

// Takes the rest of a vector prefix and the opcode, and gives its letter.
static char x86_take_vector_opcode(X86Reader *reader, uint8_t first) {
    unsigned map = first == 0xc5 ? 1 : *reader->next & (first == 0x62 ? 7 : 31);
    if (first == 0x8f ? map < 8 : !reader->is_64_bit && *reader->next < 0xc0)
        return 'm';
    reader->next += first == 0xc5 ? 1 : first == 0x62 ? 3 : 2;
    uint8_t opcode = *reader->next++;
    if (map == 1 && (opcode == 0x77 || X86_SECOND_MAP[opcode] == 'B'))
        return X86_SECOND_MAP[opcode];
    return (char)(map == 3 || map == 8 ? 'B' : map == 10 ? 'Z' : 'm');
}

static char x86_take_opcode(X86Reader *reader) {
    uint8_t first = *reader->next++;
    if (X86_FIRST_MAP[first] == 'x')
        return x86_take_vector_opcode(reader, first);
    if (first != 0x0f)
        return X86_FIRST_MAP[first];
    char letter = X86_SECOND_MAP[*reader->next++];
    reader->next += letter == '8' || letter == 'A';
    return (char)(letter == '8' ? 'm' : letter == 'A' ? 'B' : letter);
}

static size_t x86_immediate_bytes(const X86Reader *reader, char letter, bool is_test) {
    size_t word = reader->short_operand && !reader->wide ? 2 : 4;
    switch (letter) {
    case 'b':
    case 'B': return 1;
    case 'w': return 2;
    case 'e': return 3;
    case 'z':
    case 'Z': return word;
    case 't': return is_test;
    case 'T': return is_test * word;
    case 'v': return reader->wide ? 8 : word;
    case 'a': return (reader->is_64_bit ? 8U : 4U) >> reader->short_address;
    case 'f': return word + 2;
    case 'j': return reader->is_64_bit ? 4 : word;
    default: return 0;
    }
}

size_t instruction_x86_length(Bytes code, bool is_64_bit, size_t *opcode) {
    uint8_t window[X86_WINDOW] = {0};
    memcpy(window, code.data, MINIMUM(code.size, sizeof window));
    X86Reader reader = {window, .is_64_bit = is_64_bit};
    x86_skip_prefixes(&reader);
    *opcode = MINIMUM((size_t)(reader.next - window), code.size);
    char letter = x86_take_opcode(&reader);
    bool is_test = (*reader.next >> 3 & 7) < 2;
    if (strchr("mBZtT", letter))
        x86_skip_modrm(&reader);
    return MINIMUM((size_t)(reader.next - window) + x86_immediate_bytes(&reader, letter, is_test), code.size);
}

static unsigned instruction_match(unsigned machine, Bytes code, size_t offset) {
    uint32_t word = 0;
    unsigned kinds = 0;
    memcpy(&word, code.data + offset, MINIMUM(code.size - offset, sizeof word));
    for (const struct InstructionPattern *each = PATTERNS; each < PATTERNS + COUNT_OF(PATTERNS); each++)
        if (each->machine == machine && (word & each->mask) == each->value && offset % each->alignment == 0)
            kinds |= each->kind;
    return kinds;
}

size_t instruction_find_host_call(unsigned machine, Bytes code, size_t offset) {
    while (offset < code.size && !(instruction_match(machine, code, offset) & INSTRUCTION_CALLS_HOST))
        offset += 2;
    return MINIMUM(offset, code.size);
}

unsigned instruction_survey(unsigned machine, Bytes code) {
    unsigned kinds = 0;
    if (machine == EM_386 || machine == EM_X86_64) {
        for (size_t offset = 0, opcode, length; offset < code.size; offset += length) {
            length = instruction_x86_length((Bytes){code.data + offset, code.size - offset},
                                            machine == EM_X86_64, &opcode);
            kinds |= instruction_match(EM_386, code, offset + opcode);
        }
        return kinds;
    }
    // It has no such instructions, and a simulator's timers count simulated cycles.
    if (machine == EM_AVR)
        return 0;
    if (machine != EM_ARM && machine != EM_AARCH64 && machine != EM_RISCV)
        return INSTRUCTION_UNKNOWN_MACHINE;
    for (size_t offset = 0; offset < code.size; offset += 2)
        kinds |= instruction_match(machine, code, offset);
    return kinds;
}
