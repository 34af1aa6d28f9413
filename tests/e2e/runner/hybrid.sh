# shellcheck shell=bash
# tcrun build --include and --exclude.
# shellcheck disable=SC2016 # a stand-in tool expands these
source "$HERE/triage.bash"

# Each function says who translated it: the marking translator turns 1111 into 2222.
marked_program() {
    write marks.c '#include <stdio.h>' 'int level = 1111; static volatile int calls;' \
        '#define MARKED(name) __attribute__((noinline)) int name(void) { return ++calls * 0 + 1111; }' \
        'static MARKED(alpha) MARKED(alphabet) MARKED(beta)' \
        'int main(void) { printf("%d %d %d %d", alpha() / 1111, alphabet() / 1111, beta() / 1111, level / 1111);' \
        '    return calls - 3; }'
    altering_translator marking '/^(@level|  %.* = add .*1111|  ret i32 1111)/s/1111/2222/'
}

marks() {
    tcrun build marks.c -o marks --opt O0f,O2b_sz --translator ./marking "$@"
    ./marks
}

test_patterns_choose_who_translates_each_symbol() {
    marked_program
    assert_equal "$(marks --include alpha)" '2 1 1 1'
    assert_equal "$(marks --exclude 'alpha|level')" '1 2 2 1'
    assert_equal "$(marks -i 'alpha.*' -i level -e alphabet)" '2 1 1 2'
    run 0 marks -v --include 2:4
    assert_matches '^ +0 +[^ ]+ +[^ ]+$'
    assert_matches '^ +1 +O2b +alpha$'
    assert_matches '^ +2 +O2b_sz +alphabet$'
    assert_contains '1 2 2 1'
    assert_equal "$(marks -i :3 -i 5: -e 2)" '2 1 1 2'
    run 0 marks --include alph
    assert_contains "--include 'alph' matches nothing"
    assert_contains '1 1 1 1'
}

test_a_hybrid_needs_the_translator_and_sound_patterns() {
    marked_program
    run 2 tcrun build marks.c -o marks --include alpha
    assert_contains 'need an _sz set'
    run 2 tcrun build marks.c -o marks --opt O2b_sz --exclude 'a('
    assert_contains "--exclude: 'a(' is not"
    tool garbling 'while [ $# -gt 1 ]; do [ "$1" != -o ] || echo junk >"$2"; shift; done'
    run 2 tcrun build marks.c -o marks --opt O2b_sz --translator ./garbling -i main
    assert_contains 'not an ELF object'
    [[ ! -e marks ]] || fail "a program was left"
}

# Every other symbol comes from each side; with the next filetype, the other way round.
check_interleaved() {
    local arch=$1 opt=$2 choice option filetype under=() positions=()
    [[ $arch != arm ]] || under=(qemu-arm -L /usr/arm-linux-gnueabihf)
    for choice in obj:--include asm:--exclude iasm:--include; do
        filetype=${choice%:*} option=${choice#*:}
        mapfile -t positions < <(seq -f "$option=%g" 0 2 120)
        run 0 tcrun build "$HERE/hybrid/sample/"{shapes.cpp,labels.c} -o mixed --arch "$arch" --opt "$opt" \
            --filetype "$filetype" "${positions[@]}"
        assert_equal "$("${under[@]}" ./mixed)" 'starts 2 area 57 caught 7 unwound 2 labels 123 hooks 2 span 5 ends 1'
    done
}

test_statics_labels_and_exceptions_cross_sides_on_x86_32() {
    check_interleaved x86-32 O0f,O2b_sz
}

test_statics_labels_and_exceptions_cross_sides_on_x86_64() {
    check_interleaved x86-64 O3f,O2b_sz
}

test_statics_labels_and_exceptions_cross_sides_on_arm() {
    check_interleaved arm O3f,O0b_sz
}

test_a_function_that_the_translator_refuses_can_come_from_llc() {
    write odd.c 'static __attribute__((naked)) int odd(void) { __asm__("mov $7, %eax; ret"); }' \
        '__attribute__((naked)) void unused(void) { __asm__("ret"); }' 'int main(void) { return odd(); }'
    run 0 tcrun build odd.c -o odd --arch x86-64 --opt O0f,O2b_sz --exclude 'odd|unused' -v
    assert_matches ' O2b_sz +main$'
    assert_lacks 'matches nothing'
    run 7 ./odd
    run 1 tcrun build odd.c -o odd --arch x86-64 --opt O0f,O2b_sz --exclude unused
    assert_contains "the attribute naked, in function 'odd'"
}

test_a_library_and_its_program_are_built_from_both_back_ends() {
    write headers/step.h '#define STEP (BASE + ONE)'
    write count.c '#include <step.h>' '_Thread_local int count;' 'int step(void) { return STEP; }' \
        'int next(void) { return count += step(); }'
    write main.c 'int next(void);' 'int main(void) { return next() + next(); }'
    run 0 tcrun build count.c -o libcount.so --opt O0f,O2b_sz --shared -DBASE=4 -D ONE -Iheaders --include next
    run 0 tcrun build main.c -o main --opt O0f,O2b_sz --pie -lcount --ldflags "-L$PWD"
    LD_LIBRARY_PATH=. run 15 ./main
    run 0 readelf -d main
    assert_contains PIE
}
