// INI files as checked sections whose every value knows where it came from. The arena owns everything.
#ifndef SUPPORT_INI_H
#define SUPPORT_INI_H

#include "support/file.h"

enum { INI_FILE_LIMIT = 1 << 20, INI_LINE_LIMIT = 8000, INI_HEADING_LIMIT = 48, INI_SECTION_LIMIT = 1000 };

// The sections that a file may have: [kind] or [kind NAME].
typedef struct IniKind {
    const char *kind;
    bool named;
    TextList keys, repeatable_keys;
} IniKind;

typedef struct IniEntry {
    const char *key;
    const char *value;   // without its comment, or quotes around the whole of it
    const char *written; // with those quotes, for what is split like shell words
    const char *file;
    const char *place; // "tcrun.ini:3"
} IniEntry;

typedef struct IniSection {
    const char *kind, *name;
    const char *place; // of its first entry
    VECTOR(IniEntry) entries;
    const struct IniSection *parent; // supplies the keys that this one lacks
} IniSection;

// In order of first appearance.
typedef VECTOR(IniSection *) Ini;

// Adds a file to `ini`. Its keys replace the same keys from earlier files.
bool ini_load(Arena *arena, const char *path, const IniKind *kinds, size_t kind_count, Ini *ini,
              Error *error);

// These three return NULL for what is absent, and accept a NULL section.
IniSection *ini_section(const Ini *ini, const char *kind, const char *name);
const IniEntry *ini_entry(const IniSection *section, const char *key);
const char *ini_value(const IniSection *section, const char *key);

// Fails, naming the section, if the key is absent or empty.
bool ini_require(const IniSection *section, const char *key, const IniEntry **entry, Error *error);

#endif
