"""Prints a C program that calls functions of random signatures, and prints a digest of what each one received.

Usage: signatures.py SEED COUNT [TARGET]

Built with -DCALLEE it holds the functions, and without it their callers. No type has padding, so every byte of an
argument or a result must arrive.
"""
import random
import sys

SCALARS = ["int", "long long", "float", "float", "double", "double", "signed char", "unsigned short",
           "float _Complex", "double _Complex"]
PROMOTED = {"float", "signed char", "unsigned short"}
STRUCTS = [f"{kind} a[{count}];" for kind, counts in [
    ("float", (1, 2, 3, 4, 5)), ("double", (1, 2, 3, 4, 5, 9)), ("char", (1, 3, 7, 13, 65, 66, 67)),
    ("int", (2, 3, 17, 400)), ("long long", (1, 2, 9))] for count in counts]
STRUCTS += ["float a; struct { float b, c; } d;", "float a; int b;", "double a; float b, c;",
            "_Alignas(8) float a; float b;", "_Alignas(16) int a[4];", "_Alignas(16) int a[20];"]
VECTORS = [("char", 4), ("short", 4), ("char", 8), ("int", 8), ("float", 8), ("long long", 8), ("double", 8),
           ("char", 16), ("int", 16), ("float", 16), ("long long", 16), ("double", 16), ("float", 32)]
WIDE_ON_ARM64 = ["__int128", "long double"]

PRELUDE = """#include <stdarg.h>
#include <stdio.h>
extern unsigned digest;
extern unsigned noise[1024];
void mix(const void *bytes, int size);
#define MIX(T, value) { T copy = value; mix(&copy, sizeof copy); }
#define NOISE(T, at) (*(T *)&noise[at * 8])"""

SUPPORT = """unsigned digest;
_Alignas(32) unsigned noise[1024];
__attribute__((noinline)) void mix(const void *bytes, int size) {
    for (const unsigned char *next = bytes; size--; next++)
        digest = digest * 31 + *next;
}
int main(void) {
    for (int i = 0; i < 1024; i++)
        noise[i] = (i + 1) * 2654435761u & ~0x800000u;
    for (int i = 0; calls[i]; i++)
        digest = 0, calls[i](), printf("f%d %x\\n", i, digest);
}"""


def declare_types(target):
    for number, (element, size) in enumerate(VECTORS):
        print(f"typedef {element} V{number} __attribute__((vector_size({size})));")
    structs = STRUCTS + [f"V{number} a[{2 + number % 3}];" for number in range(2, len(VECTORS), 2)]
    wide = WIDE_ON_ARM64 if target == "arm64" else []
    structs += [f"{kind} a[{count}];" for kind in wide for count in (1, 3)]
    structs += ["_Alignas(16) double a[2];", "_Float16 a[3];"] if wide else []
    for number, members in enumerate(structs):
        print(f"typedef struct {{ {members} }} S{number};")
    return (SCALARS + wide) * 4 + [f"V{i}" for i in range(len(VECTORS))] + [f"S{i}" for i in range(len(structs))]


def can_be_variadic(kind, target):
    """On x86-32, clang's va_arg looks for a vector that has not 16 bytes elsewhere than llc puts it."""
    is_odd_vector = kind.startswith("V") and VECTORS[int(kind[1:])][1] != 16
    return kind not in PROMOTED and not (target == "x8632" and is_odd_vector)


def make_function(chance, types, name, target):
    """Returns the declaration, the body and the call."""
    result, fixed = chance.choice(types), chance.choices(types, k=chance.randint(1, 12))
    extra = []
    if chance.random() < 0.3:
        promoted = [kind for kind in types if can_be_variadic(kind, target)]
        fixed, extra = fixed[:chance.randint(0, 2)] + [chance.choice(promoted)], chance.choices(promoted, k=4)
    parameters = [f"{kind} p{i}" for i, kind in enumerate(fixed)] + ["..."] * bool(extra)
    body = [f"MIX({kind}, p{i})" for i, kind in enumerate(fixed) if chance.random() < 0.9]
    if extra:
        body += [f"va_list list; va_start(list, p{len(fixed) - 1});"]
        body += [f"MIX({kind}, va_arg(list, {kind}))" for kind in extra]
    body += [f"return NOISE({result}, {chance.randrange(64)});"]
    arguments = ", ".join(f"NOISE({kind}, {chance.randrange(64)})" for kind in fixed + extra)
    return (f"{result} {name}({', '.join(parameters)})", " ".join(body),
            f"MIX({result}, {name}({arguments}))")


def main():
    chance = random.Random(int(sys.argv[1]))
    print(PRELUDE)
    target = sys.argv[3] if len(sys.argv) > 3 else None
    types = declare_types(target)
    functions = [make_function(chance, types, f"f{number}", target) for number in range(int(sys.argv[2]))]
    print("#ifdef CALLEE", *(f"{head} {{ {body} }}" for head, body, _ in functions), "#else", sep="\n")
    for number, (head, _, call) in enumerate(functions):
        print(f"{head};\nstatic void call{number}(void) {{ {call} }}")
    print("void (*calls[])(void) = {", *(f"call{number}," for number in range(len(functions))), "0};")
    print(SUPPORT, "#endif", sep="\n")


main()
