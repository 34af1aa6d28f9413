# shellcheck shell=bash
# -sandbox on x86: the programs pass the validator, and print what clang's native build prints.
source "$HERE/translator.bash"

declare -A TRIPLES=([x8632]=i686-linux-gnu [x8664]=x86_64-linux-gnux32)
declare -A ASSEMBLERS=([x8632]=i686-linux-gnu-as [x8664]=x86_64-linux-gnu-as)

# prepare TARGET SAMPLE LEVEL: makes sample.bc, and `expected`.
prepare() {
    TARGET=$1
    [[ -e expected ]] || {
        "${CLANG[@]}" -w -O0 -DNATIVE -no-pie -fuse-ld=lld -o native "$HERE/sample/$2"
        ./native >expected
    }
    clang-14 "--target=${TRIPLES[$1]}" -msse2 -fno-pie -ffreestanding -w "$3" -I"$ROOT" -c -emit-llvm -o sample.bc \
        "$HERE/sample/$2"
}

link() {
    run 0 ld.lld -static -T "$BUILD/runtime/sandbox_$TARGET.ld" -o program "$@"
}

# runs_sandboxed RECIPE
runs_sandboxed() {
    run 0 tcrun-sz -sandbox "-$1" -o obj.o sample.bc
    link obj.o
    run 0 timeout 20 tcrun-sandbox ./program
    assert_equal "$(<"$STDOUT")" "$(<expected)"
}

# filetypes_agree FLAG...
filetypes_agree() {
    local type
    run 0 tcrun-sz "$@" -o obj.o sample.bc
    for type in asm iasm; do
        run 0 tcrun-sz "$@" "-filetype=$type" -o "$type.s" sample.bc
        run 0 "${ASSEMBLERS[$TARGET]}" --fatal-warnings -o "$type.o" "$type.s"
    done
    run 0 "$HERE/same_object.py" obj.o asm.o iasm.o
}

test_guarded_code_computes_the_same_in_every_filetype() {
    local target level recipe
    for target in x8632 x8664; do
        for level in -O0 -O2; do
            prepare "$target" confined.c "$level"
            for recipe in "${RECIPES[@]}"; do runs_sandboxed "$recipe"; done
        done
        filetypes_agree --sandbox=1 -O2
        filetypes_agree -sandbox -Om1 -ffunction-sections
    done
    filetypes_agree -sandbox-baseline -O2
}

# For each call in asm.s, the bytes of padding between its arguments and itself, or its mask.
paddings() {
    awk '$1 == ".byte" { bytes += split($2, each, ","); next } $1 ~ /^call/ { print bytes + 0 }
        !/^\t(andl \$-32|addq %r15),/ { bytes = 0 }' asm.s
}

# Compiled code cannot end at the first few offsets of a bundle. The unit test tries each of the 32.
test_calls_with_stack_arguments_after_code_of_many_lengths() {
    local target recipe lengths
    for target in x8632 x8664; do
        prepare "$target" offsets.c -O1
        for recipe in "${RECIPES[@]}"; do
            runs_sandboxed "$recipe"
            filetypes_agree -sandbox "-$recipe"
            paddings >>"$target.paddings"
        done
        lengths=$(sort -nu "$target.paddings" | wc -l)
        ((lengths >= 24)) || fail "only $lengths lengths of padding were tried on $target"
    done
}

test_the_baseline_is_no_sandboxed_program() {
    local target
    for target in x8632 x8664; do
        prepare "$target" confined.c -O1
        run 0 tcrun-sz -sandbox-baseline -O2 -o obj.o sample.bc
        link obj.o
        run 1 tcrun-sandbox --validate ./program
    done
}

test_handlers_have_unwind_tables() {
    write cleanup.cpp 'struct Guard { ~Guard(); }; void risky();' 'void guarded() { Guard guard; risky(); }'
    bitcode cleanup.bc cleanup.cpp -O1
    run 0 tcrun-sz -sandbox -o cleanup.o cleanup.bc
    run 0 llvm-objdump-14 -ht cleanup.o
    assert_contains _Unwind_Resume
    assert_contains .eh_frame
    assert_contains __gxx_personality
}

test_what_the_sandbox_cannot_have_is_refused_by_name() {
    module narrow 'define void @f() { ret void }'
    run 1 tcrun-sz -sandbox -relocation-model=pic -o out.o narrow.bc
    assert_contains 'unsupported: -relocation-model=pic with -sandbox'
    use_target x8664
    module wide 'define void @f() { ret void }'
    run 1 tcrun-sz -sandbox -o out.o wide.bc
    assert_contains 'compile it with --target=x86_64-linux-gnux32'
    clang-14 --target=x86_64-linux-gnux32 -x c -c -emit-llvm -o x32.bc /dev/null
    run 1 tcrun-sz -o out.o x32.bc
    assert_contains "bitcode for 'x86_64-unknown-linux-gnux32' on the target x8664"
    [[ ! -e out.o ]] || fail "there is an output file"
}

test_three_integer_results_leave_a_register_for_the_return() {
    module three 'define internal fastcc {i32, i32, i32} @three() { ret {i32, i32, i32} {i32 1, i32 2, i32 4} }' \
        'define void @_start() {' '%all = call fastcc {i32, i32, i32} @three()' \
        '%last = extractvalue {i32, i32, i32} %all, 2' 'call void inttoptr (i32 65536 to void (i32)*)(i32 %last)' \
        'unreachable' '}'
    run 0 tcrun-sz -sandbox -O2 -o three.o three.bc
    link three.o
    run 4 tcrun-sandbox ./program
}
