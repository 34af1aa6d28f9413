#!/usr/bin/env python3
"""same_object.py A.o B.o...: exits with 1 unless each B has A's sections, bytes, relocations and symbols.

An assembler is free in two things, which do not count. It may name a local symbol by its section and offset,
and it may itself fill in a distance to a local symbol of the same section.
"""
import struct
import sys
from collections import namedtuple

I386, ARM, X86_64, ARM64 = 3, 40, 62, 183
SYMTAB, RELA, NOBITS, REL, GROUP = 2, 4, 8, 9, 17
ALLOC, LINK_ORDER = 2, 0x80
ARM_BRANCHES, ARM_PREL31, ARM_LOW_HALVES, ARM_HIGH_HALVES = {28, 29}, 42, {43, 45}, {44, 46}
ARM64_BRANCHES = {282, 283}
DISTANCES = {I386: {2, 4}, X86_64: {2, 4}, ARM: {3, 28, 29, 45, 46}, ARM64: ARM64_BRANCHES}

Section = namedtuple('Section', 'name type flags address offset size link info alignment entry_size')
Symbol = namedtuple('Symbol', 'name info other section value size')


def signed(value, bits):
    return (value & (1 << bits) - 1 ^ 1 << bits - 1) - (1 << bits - 1)


def field(machine, kind):
    """The bits of a word that a relocation fills, how to read its addend, and how to write its result."""
    if machine == ARM and kind in ARM_BRANCHES:
        return 0xffffff, lambda word: signed(word, 24) * 4, lambda value: value >> 2
    if machine == ARM64 and kind in ARM64_BRANCHES:
        return 0x3ffffff, None, lambda value: value >> 2
    if machine == ARM and kind in ARM_LOW_HALVES | ARM_HIGH_HALVES:
        shift = 16 * (kind in ARM_HIGH_HALVES)
        return (0xf0fff, lambda word: signed(word >> 4 & 0xf000 | word & 0xfff, 16),
                lambda value: value >> shift << 4 & 0xf0000 | value >> shift & 0xfff)
    bits = 31 if (machine, kind) == (ARM, ARM_PREL31) else 32
    return (1 << bits) - 1 if kind else 0, lambda word: signed(word, bits) if kind else 0, lambda value: value


class Object:
    def __init__(self, path):
        with open(path, 'rb') as stream:
            self.data = stream.read()
        self.is_wide = self.data[4] == 2
        self.machine, _, _, _, start, self.flags, _, _, _, size, count, names = struct.unpack_from(
            '<HIQQQIHHHHHH' if self.is_wide else '<HIIIIIHHHHHH', self.data, 18)
        layout = '<IIQQQQIIQQ' if self.is_wide else '<10I'
        self.sections = [Section(*struct.unpack_from(layout, self.data, start + i * size)) for i in range(count)]
        table = next(section for section in self.sections if section.type == SYMTAB)
        self.symbols = [self.symbol(table, entry) for entry in self.entries(table, '<IBBHQQ', '<IIIBBH')]
        self.names = [self.text(names, section.name) for section in self.sections]
        for group in (section for section in self.sections if section.type == GROUP):
            for member, in self.entries(group, '<I', '<I')[1:]:
                self.names[member] += f' in the group {self.symbols[group.info].name}'

    def contents(self, section):
        return b'' if section.type == NOBITS else self.data[section.offset:section.offset + section.size]

    def entries(self, section, wide, narrow):
        return list(struct.iter_unpack(wide if self.is_wide else narrow, self.contents(section)))

    def text(self, table, offset):
        start = self.sections[table].offset + offset
        return self.data[start:self.data.index(0, start)].decode('latin-1')

    def symbol(self, table, entry):
        rest = entry[1:] if self.is_wide else entry[3:] + entry[1:3]
        return Symbol(self.text(table.link, entry[0]), *rest)

    def relocations(self, table):
        bits = 32 if self.is_wide else 8
        for entry in self.entries(table, *(('<QQq', '<IIi') if table.type == RELA else ('<QQ', '<II'))):
            yield entry[0], entry[1] & (1 << bits) - 1, self.symbols[entry[1] >> bits], sum(entry[2:])

    def describe_contents(self, number, table, facts):
        name, contents = self.names[number], bytearray(self.contents(self.sections[number]))
        for offset, kind, symbol, addend in self.relocations(table) if table else ():
            mask, read, write = field(self.machine, kind)
            word, = struct.unpack_from('<I', contents, offset)
            if table.type == REL:
                addend, word = read(word), word & ~mask
            is_local = symbol.info >> 4 == 0
            if is_local and symbol.section == number and kind in DISTANCES[self.machine]:
                word |= write(symbol.value + addend - offset) & mask
            else:
                target = (self.names[symbol.section], symbol.value + addend) if is_local else (symbol.name, addend)
                facts[f'{name}+{offset:#x}: relocation {kind}'] = target
            struct.pack_into('<I', contents, offset, word)
        for offset in range(0, len(contents), 16):
            facts[f'{name}+{offset:#x}: bytes'] = contents[offset:offset + 16].hex(' ')

    def describe(self):
        facts = {'the header': (self.machine, self.is_wide, self.flags & 0xff000000)}
        tables = {section.info: section for section in self.sections if section.type in (REL, RELA)}
        for number, section in enumerate(self.sections):
            if section.flags & ALLOC and section.size:
                facts[f'{self.names[number]}: header'] = (
                    hex(section.type), hex(section.flags), section.size, section.alignment,
                    self.names[section.link] if section.flags & LINK_ORDER else None)
                self.describe_contents(number, tables.get(number), facts)
        for symbol in self.symbols:
            is_placed = 0 < symbol.section < len(self.sections)
            # Local and untyped, of a section, of the file, or ARM's mark for data.
            is_marker = symbol.info in (0, 3, 4) or symbol.name == '$d'
            if not is_marker and symbol.name != '_GLOBAL_OFFSET_TABLE_':
                facts[f'the symbol {symbol.name}'] = symbol._replace(
                    section=self.names[symbol.section] if is_placed else symbol.section)
        return facts


def main(first, *others):
    expected, status = Object(first).describe(), 0
    for other in others:
        actual = Object(other).describe()
        for key in [key for key in {**expected, **actual} if expected.get(key) != actual.get(key)][:6]:
            print(f'{key}\n  {first}: {expected.get(key)}\n  {other}: {actual.get(key)}')
            status = 1
    return status


if __name__ == '__main__':
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
