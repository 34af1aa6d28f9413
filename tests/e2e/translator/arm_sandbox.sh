# shellcheck shell=bash
# -sandbox on ARM: the programs pass the validator, and print what clang's native build prints.
source "$HERE/translator.bash"
use_target arm32

# prepare SAMPLE FLAG...: makes sample.bc, and `expected`.
prepare() {
    [[ -e expected ]] || {
        "${CLANG[@]}" -w -O0 -DNATIVE -no-pie -fuse-ld=lld -o native "$HERE/sample/$1"
        "${EMULATOR[@]}" ./native >expected
    }
    bitcode sample.bc "$HERE/sample/$1" -ffreestanding -I"$ROOT" "${@:2}"
}

link() {
    run 0 ld.lld -static -T "$BUILD/runtime/sandbox_arm32.ld" -o program "$@"
}

# runs_sandboxed FLAG...
runs_sandboxed() {
    run 0 tcrun-sz -sandbox "$@" -o obj.o sample.bc
    link obj.o
    run 0 timeout 20 tcrun-sandbox ./program
    assert_equal "$(<"$STDOUT")" "$(<expected)"
}

# filetypes_agree FLAG...
filetypes_agree() {
    local type
    run 0 tcrun-sz -sandbox "$@" -o obj.o sample.bc
    for type in asm iasm; do
        run 0 tcrun-sz -sandbox "$@" "-filetype=$type" -o "$type.s" sample.bc
        run 0 arm-linux-gnueabihf-as --fatal-warnings -o "$type.o" "$type.s"
    done
    run 0 "$HERE/same_object.py" obj.o asm.o iasm.o
}

# is_valid FLAG...: sample.bc passes the validator, with its entry point for every symbol that it lacks.
is_valid() {
    local stubs
    run 0 tcrun-sz -sandbox "$@" -o obj.o sample.bc
    mapfile -t stubs < <(llvm-nm-14 -u obj.o | awk '$1 == "U" { print "--defsym=" $2 "=_start" }')
    link obj.o --defsym=_start=0x20000 "${stubs[@]}"
    run 0 tcrun-sandbox --validate ./program
}

test_guarded_code_computes_the_same_in_every_filetype() {
    local level recipe
    for level in -O0 -O2; do
        prepare confined.c "$level"
        for recipe in "${RECIPES[@]}"; do runs_sandboxed "-$recipe"; done
    done
    filetypes_agree -O2
    filetypes_agree -Om1 -ffunction-sections
    prepare confined.c -O3 -mfpu=neon
    runs_sandboxed -O2 -mattr=neon,hwdiv-arm
    filetypes_agree -O2 -mattr=neon,hwdiv-arm
}

test_calls_with_stack_arguments_at_every_offset() {
    local recipe call
    prepare offsets.c -O1
    for recipe in "${RECIPES[@]}"; do
        runs_sandboxed "-$recipe"
        filetypes_agree "-$recipe"
        # How much padding each call needed. An indirect one has its mask too.
        for call in bl blx; do
            assert_equal "$(awk -v call=$call '$1 == "nop" { nops++; next } $1 == call { print nops + 0 }
                !/^\tbic.*#3221225487/ { nops = 0 }' asm.s | sort -nu | xargs)" '0 1 2 3'
        done
    done
}

test_every_kind_of_code_passes_the_validator() {
    local sample group recipe
    for sample in control.c far.c arm_size.c exceptions.cpp; do
        bitcode sample.bc "$HERE/sample/$sample" -O2
        for recipe in "${RECIPES[@]}"; do is_valid "-$recipe"; done
    done
    for group in integers floats casts vectors shuffles; do
        python3 "$HERE/operations.py" arm32 "$group" >group.ll
        bitcode sample.bc group.ll
        is_valid -Om1
        is_valid -O2 -mattr=neon,hwdiv-arm
    done
}

test_the_baseline_is_no_sandboxed_program() {
    prepare confined.c -O1
    run 0 tcrun-sz -sandbox-baseline -O2 -o obj.o sample.bc
    link obj.o
    run 1 tcrun-sandbox --validate ./program
}
