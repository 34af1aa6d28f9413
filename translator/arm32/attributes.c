// Build attributes, from the addenda to ARM's ABI. Linkers learn from them that they may use blx and movw.
#include "translator/arm32/abi.h"
#include "translator/arm32/target.h"

#include <elf.h>

enum {
    TAG_ARCHITECTURE = 6,
    TAG_PROFILE = 7,
    TAG_ARM = 8,
    TAG_THUMB = 9,
    TAG_VFP = 10,
    TAG_NEON = 12,
    TAG_WIDE_CHARACTER_SIZE = 18,
    TAG_ALIGNMENT_NEEDED = 24,
    TAG_ALIGNMENT_PRESERVED = 25,
    TAG_ENUM_SIZE = 26,
    TAG_VFP_ARGUMENTS = 28,
    TAG_UNALIGNED_ACCESS = 34,
    TAG_DIVIDE = 44,
};

enum { ARMV7 = 10, THUMB2 = 2, VFPV3 = 3, VFPV3_D16 = 4, DIVIDE_EXTENSION = 2 };

enum { ENUMS_SMALLEST = 1, ENUMS_WORDS = 2 };

// Pairs of a tag and its value. The last two let the linker warn of objects that disagree on wchar_t or on
// enums.
static ByteList attributes_list(Arena *arena, const Module *module) {
    bool has_neon = module->options.features & ARM_FEATURE_NEON,
         divides = module->options.features & ARM_FEATURE_DIVIDE;
    const uint8_t always[][2] = {{TAG_ARCHITECTURE, ARMV7},
                                 {TAG_PROFILE, 'A'},
                                 {TAG_ARM, 1},
                                 {TAG_THUMB, THUMB2},
                                 {TAG_VFP, has_neon ? VFPV3 : VFPV3_D16},
                                 {TAG_NEON, has_neon},
                                 {TAG_ALIGNMENT_NEEDED, 1},
                                 {TAG_ALIGNMENT_PRESERVED, 1},
                                 {TAG_VFP_ARGUMENTS, 1},
                                 {TAG_UNALIGNED_ACCESS, 1},
                                 {TAG_DIVIDE, divides ? DIVIDE_EXTENSION : 0}};
    ByteList pairs = {0};
    byte_list_append(arena, &pairs, always, sizeof always);
    if (module->wide_character_size)
        byte_list_append(arena, &pairs, (uint8_t[]){TAG_WIDE_CHARACTER_SIZE, module->wide_character_size}, 2);
    if (module->enum_size)
        byte_list_append(arena, &pairs,
                         (uint8_t[]){TAG_ENUM_SIZE, module->enum_size == 1 ? ENUMS_SMALLEST : ENUMS_WORDS},
                         2);
    return pairs;
}

// One vendor's attributes, for the whole file.
void arm_add_build_attributes(Object *object) {
    static const char vendor[] = "aeabi";
    enum { FORMAT = 'A', WHOLE_FILE = 1 };
    Arena *arena = object->arena;
    ByteList pairs = attributes_list(arena, object->module), bytes = {0};
    size_t size = 1 + OBJECT_FIELD + pairs.count;
    byte_list_add(arena, &bytes, FORMAT, 1);
    byte_list_add(arena, &bytes, OBJECT_FIELD + sizeof vendor + size, OBJECT_FIELD);
    byte_list_append(arena, &bytes, vendor, sizeof vendor);
    byte_list_add(arena, &bytes, WHOLE_FILE, 1);
    byte_list_add(arena, &bytes, size, OBJECT_FIELD);
    byte_list_append(arena, &bytes, pairs.items, pairs.count);
    const char *directives = "";
    for (size_t i = 0; i < pairs.count; i += 2)
        directives = text_format(arena, "%s\t.eabi_attribute\t%u, %u\n", directives, pairs.items[i],
                                 pairs.items[i + 1]);
    object->build_attributes = (BuildAttributes){".ARM.attributes", directives, SHT_ARM_ATTRIBUTES, bytes};
}
