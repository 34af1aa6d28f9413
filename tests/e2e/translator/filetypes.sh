# shellcheck shell=bash
# obj, asm and iasm describe one object; and the sections and groups in it.
source "$HERE/translator.bash"

samples_agree() {
    local model sample
    for model in static pic; do
        use_target "$1" "$model"
        for sample in control.c globals.c exceptions.cpp; do
            bitcode sample.bc "$HERE/sample/$sample" -O1
            agree sample -O2
        done
        agree sample -Om1 -ffunction-sections -fdata-sections
    done
    grep -qP '^\t[a-z]' asm.s || fail "asm has no instructions"
    ! grep -P '^\t[a-z]' iasm.s || fail "iasm has instructions"
}

test_filetypes_agree_on_x86_32() { samples_agree x8632; }
test_filetypes_agree_on_x86_64() { samples_agree x8664; }
test_filetypes_agree_on_arm() { samples_agree arm32; }

test_filetypes_agree_on_arm64() {
    local choice
    for choice in static:control.c pic:exceptions.cpp; do
        use_target arm64 "${choice%:*}"
        bitcode sample.bc "$HERE/sample/${choice#*:}" -O1
        agree sample -O2
    done
}

test_the_comparison_sees_a_wrong_byte_addend_or_binding() {
    module small '@v = external global [4 x i32]' '@p = global i32* getelementptr ([4 x i32], [4 x i32]* @v, i32 0, i32 2)' \
        'define void @f() { ret void }'
    agree small
    local edit
    for edit in 's/0xc3/0x90/' 's/v+8/v+4/' 's/\.globl\tf/.weak\tf/'; do
        sed "$edit" iasm.s | i686-linux-gnu-as -o wrong.o
        run 1 "$HERE/same_object.py" obj.o wrong.o
    done
}

# An ARM instruction holds only 16 bits of an offset into the constants.
test_odd_names_and_distant_places_survive_assembly() {
    local target i
    for target in x8632 x8664 arm32; do
        use_target "$target"
        module odd '@"a b-c" = global i32 1' '@"1st" = external global i32' '@0 = private constant [2 x i8] c"x\00"' \
            '@inside = alias i8, i8* getelementptr (i8, i8* bitcast (i8** @r0 to i8*), i32 1)' \
            '@r0 = global i8* getelementptr ([2 x i8], [2 x i8]* @0, i32 0, i32 1)' \
            'define double @first(double %x) { %y = fadd double %x, 0.1 ret double %y }' \
            'define double @"é$"(double %x) { %v = load i32, i32* @"1st" store i32 %v, i32* @"a b-c"' \
            '  %y = call double @"is:else"(double 0.3) ret double %y }' 'declare double @"is:else"(double)'
        for ((i = 0; i < 2100; i++)); do echo "define double @f$i() { ret double 0.$((i + 1))1 }"; done >>odd.ll
        bitcode odd.bc odd.ll
        agree odd -O2
    done
    module quoted '@"a\22b" = global i32 1'
    run 1 tcrun-sz -filetype=asm -o quoted.s quoted.bc
    assert_contains "the name 'a\"b' in assembly; use -filetype=obj"
}

test_thread_local_variables_keep_their_offsets() {
    write own.c 'extern _Thread_local int outside; _Thread_local int first, second; static _Thread_local int third;' \
        'int f(void) { return ++first + ++second + ++third + ++outside; }'
    local target model
    for target in x8632 x8664 arm32 arm64; do
        for model in static pic; do
            use_target "$target" "$model"
            bitcode own.bc own.c
            agree own
        done
    done
}

test_the_linker_drops_unused_sections_and_repeated_groups() {
    write one.cpp 'inline int count() { static int calls; return ++calls; }' 'int other();' \
        'extern "C" int printf(const char *, ...);' 'int unused_data = 1;' 'int unused_code() { return unused_data; }' \
        'int main() { count(); printf("%d", other()); }'
    write two.cpp 'inline int count() { static int calls; return ++calls; }' 'int other() { return count(); }'
    local name
    for name in one two; do
        bitcode "$name.bc" "$name.cpp"
        run 0 tcrun-sz -ffunction-sections -fdata-sections -o "$name.o" "$name.bc"
    done
    execute printed one.o two.o -Wl,--gc-sections
    assert_equal "$(<printed)" 2
    run 0 llvm-nm-14 program
    assert_lacks unused_
    run 0 i686-linux-gnu-ld -r -o both.o one.o two.o
    assert_equal "$(llvm-objdump-14 -d --section=.text._Z5countv both.o | grep -c ret)" 1
}

test_the_linker_keeps_what_is_retained() {
    write kept.c '#define KEPT __attribute__((used, retain))' 'KEPT static int kept_data = 1;' \
        'KEPT static void kept_code(void) {}' 'KEPT __attribute__((section("list"))) static int kept_entry = 3;' \
        '__attribute__((used)) static int dropped = 2;' 'int main(void) { return 0; }'
    local target linker
    for target in x8632 x8664 arm32; do
        use_target "$target"
        bitcode kept.bc kept.c
        agree kept
        for linker in ld.lld "${ASSEMBLERS[$TARGET]%as}ld"; do
            run 0 "$linker" --gc-sections -e main --unresolved-symbols=ignore-all -o program obj.o
            assert_equal "$(llvm-nm-14 -j program | grep -E 'kept|dropped' | xargs)" 'kept_code kept_data kept_entry'
        done
    done
}

test_more_sections_than_sixteen_bits_can_number() {
    seq 66000 | sed 's/.*/@v& = global i32 &/' >many.ll
    bitcode many.bc many.ll
    run 0 tcrun-sz -fdata-sections -o many.o many.bc
    write main.c 'int printf(const char *, ...); extern int v1, v66000; int main(void) { printf("%d", v1 + v66000); }'
    "${CLANG[@]}" -c main.c
    execute printed main.o many.o -Wl,--gc-sections
    assert_equal "$(<printed)" 66001
}
