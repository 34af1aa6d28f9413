"""Prints an LLVM module with undef or poison in each operand position that operations.py does not reach.

Each case is a function that must give back its last argument, so an undefined operand may not disturb its
neighbours. Those that would have undefined behaviour are translated but not called. main prints how many failed.
"""
import itertools
import re

TYPES = ["i1", "i8", "i32", "i64", "i128", "float", "double", "i8*", "<4 x i32>", "<2 x double>"]
KEEP = "store volatile T %r, T* %slot"

# %v is a T, %n an i32, %w an i64, %c an i1, %slot a T*, and %p an i8* to 64 bytes. [Brackets] mark the operands.
HARMLESS_FOR_EACH_TYPE = [
    "store volatile T [%v], T* %slot",
    f"%r = freeze T [%v]; {KEEP}",
    f"%r = select i1 [%c], T [%v], T [%v]; {KEEP}",
    f"br i1 %c, label %a, label %b; a:; br label %b; b:; %r = phi T [ [%v], %a ], [ [%v], %entry ]; {KEEP}",
    "br label %a; a:; %r = phi T [ [%v], %entry ], [ %s, %a ]; %s = phi T [ %v, %entry ], [ [%r], %a ]; "
    f"{KEEP}; %m = load volatile i1, i1* @never; br i1 %m, label %a, label %b; b:",
    "%x = call i64 @last.N(T [%v], i32 [%n], T [%v], i64 [%w], T [%v], i64 %kept); store i64 %x, i64* %result",
    f"%r = call T @undefined.N(i1 [%c]); {KEEP}",
    f"%s = insertvalue {{ i32, T }} [zeroinitializer], T [%v], 1; %r = extractvalue {{ i32, T }} [%s], 1; {KEEP}",
]
HARMLESS = [
    "%r = getelementptr [4 x i16], [4 x i16]* [null], i64 [%w], i32 [%n]; store volatile i16* %r, i16** @pointer",
    "%r = extractelement <4 x i32> [%v], i64 [%w]; store volatile i32 %r, i32* @word",
    f"%r = insertelement T [%v], i32 [%n], i32 [%n]; {KEEP}",
    f"%r = shufflevector T [%v], T [%v], T <i32 [1], i32 6, i32 [0], i32 7>; {KEEP}",
    "atomicrmw add i64* @wide, i64 [%w] seq_cst",
    "cmpxchg i64* @wide, i64 [%w], i64 [%w] seq_cst seq_cst",
    "store atomic i32 [%n], i32* @word seq_cst, align 4",
    "call void @llvm.memset.p0i8.i32(i8* %p, i8 [7], i32 40, i1 true)",
    "call void (i32, ...) @variadic(i32 [%n], i64 [%w], double [1.0], i8* [%p])",
]
HARMFUL = [
    f"%r = load volatile T, T* [%slot]; store volatile T %r, T* [%slot]; {KEEP}",
    "atomicrmw xchg i32* [@word], i32 %n seq_cst; cmpxchg i32* [@word], i32 %n, i32 %n seq_cst seq_cst",
    "br i1 [%c], label %a, label %b; a:; store volatile i32 1, i32* @word; br label %b; b:",
    "switch i64 [%w], label %b [ i64 1, label %a i64 5000000000, label %a ]; a:; br label %b; b:",
    "indirectbr i8* [%p], [ label %a ]; a:",
    "%r = alloca i16, i64 [%w]; store volatile i16* %r, i16** @pointer",
    "call void (i32, ...) [@variadic](i32 1)",
    "call void @by_value([40 x i8]* byval([40 x i8]) [null])",
    "call void @llvm.memcpy.p0i8.p0i8.i32(i8* [%p], i8* [%p], i32 [%n], i1 true)",
    "call void @llvm.stackrestore(i8* [%p])",
]
HEAD = """
@never = global i1 false
@word = global i32 0
@wide = global i64 0, align 8
@pointer = global i16* null
@format = private constant [11 x i8] c"%d failed\\0A\\00"
declare i32 @printf([11 x i8]*, ...)
declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i1)
declare void @llvm.memcpy.p0i8.p0i8.i32(i8*, i8*, i32, i1)
declare void @llvm.stackrestore(i8*)
define void @variadic(i32, ...) { ret void }
define void @by_value([40 x i8]* byval([40 x i8])) { ret void }"""
OPERAND = re.compile(r"\[([^][ ]+)]")


def variants(template):
    """Each operand undefined in turn, and then all of them."""
    starts = [match.start() for match in OPERAND.finditer(template)]
    for chosen, word in zip([[start] for start in starts] + [starts], itertools.cycle(["undef", "poison"])):
        yield OPERAND.sub(lambda match: word if match.start() in chosen else match[1], template)


def spelt_for(text, kind):
    return re.sub(r"\bT\b", kind, text).replace(".N(", f".{TYPES.index(kind)}(").replace("; ", "\n")


def main():
    print(HEAD)
    for kind in TYPES:
        print(spelt_for("define i64 @last.N(T, i32, T, i64, T, i64 %kept) { ret i64 %kept }; "
                        "define T @undefined.N(i1) { ret T undef }", kind))
    cases = [(template, kind) for template in HARMLESS_FOR_EACH_TYPE for kind in TYPES]
    cases += [(template, "<4 x i32>") for template in HARMLESS + HARMFUL]
    calls, failed = [], "0"
    for number, (template, kind, body) in enumerate((t, k, body) for t, k in cases for body in variants(t)):
        print(spelt_for(f"define i64 @case{number}(T %v, i32 %n, i64 %w, i1 %c, i64 %kept) {{; entry:; "
                        "%slot = alloca T; %p = alloca i8, i32 64; %result = alloca i64; "
                        f"store i64 %kept, i64* %result; {body}; %answer = load i64, i64* %result; "
                        "ret i64 %answer; }", kind))
        if template not in HARMFUL:
            kept = (number + 1) * 0x100000003
            calls += [f"%got{number} = call i64 @case{number}({kind} zeroinitializer, i32 1, i64 2, i1 1, i64 {kept})",
                      f"%bad{number} = icmp ne i64 %got{number}, {kept}",
                      f"%one{number} = zext i1 %bad{number} to i32", f"%sum{number} = add i32 {failed}, %one{number}"]
            failed = f"%sum{number}"
    print("define i32 @main() {", *calls, f"call i32 ([11 x i8]*, ...) @printf([11 x i8]* @format, i32 {failed})",
          "ret i32 0", "}", sep="\n")


main()
