# shellcheck shell=bash
# Debian's hardening flags: the programs work as through llc, and the faults are caught.
source "$HERE/translator.bash"

# killed_by STATUS ARGUMENT: the latest program ends so.
killed_by() {
    ulimit -c 0
    run "$1" env LIBC_FATAL_STDERR_=1 "${EMULATOR[@]}" ./program "$2"
}

# hardened FLAG...
hardened() {
    clang-22 "${CLANG[@]:1}" -w -O1 -c -emit-llvm -fstack-protector-strong "$@" -o sample.bc "$HERE/sample/hardened.c"
    LLC[0]=llc-22
    same_as_llc sample
    local fault
    for fault in 0 1; do
        killed_by 134 "$fault"
        assert_contains 'stack smashing detected' "$STDERR"
    done
    if [[ $* == *clash* ]]; then
        for fault in 2 3 4; do killed_by 139 "$fault"; done
    else
        run 0 "${EMULATOR[@]}" ./program 3
    fi
    agree sample -O2
}

# Few processors and kernels enforce the marks, so the code is read: every entry, case and label has one, and so has
# the return from setjmp.
marks() {
    mv asm.s sample.s
    count branches "$1" 9
    count fill "$1" 1
    run 0 ld.lld-14 -r -o joined.o obj.o "$BUILD/runtime/szrt_native_$TARGET.o"
    run 0 llvm-readelf-14 -n joined.o
    assert_contains 'IBT, SHSTK'
}

test_x86_32() { use_target x8632 pic && hardened -fstack-clash-protection -fcf-protection && marks endbr32; }
test_x86_64() { use_target x8664 && hardened -fstack-clash-protection -fcf-protection && marks endbr64; }
test_arm() { use_target arm32 pic && hardened; }

test_arm64() {
    use_target arm64
    hardened -fstack-clash-protection -mbranch-protection=standard
    mv asm.s sample.s
    count overrun 'hint #25' 1
    count overrun 'hint #29' 1
}

# qemu enforces the marks in a library that has the note, and the signatures everywhere.
test_indirect_branches_and_exceptions_on_arm64_pass_the_checks() {
    use_target arm64 pic
    local sample
    for sample in control.c exceptions.cpp; do
        bitcode sample.bc "$HERE/sample/$sample" -O1 -mbranch-protection=standard
        object O2 sample
        run 0 "${CLANG[@]}" -shared -nostdlib -fuse-ld=lld -o library.so sample.O2.o "$BUILD/runtime/szrt_native_arm64.o"
        execute printed "$PWD/library.so"
        object llc sample
        execute expected sample.llc.o
        assert_equal "$(<printed)" "$(<expected)"
        run 0 llvm-readelf-14 -n library.so
        assert_contains 'BTI, PAC'
    done
}

test_the_sandbox_refuses_hardening() {
    write plain.c 'void f(void) {}'
    bitcode plain.bc plain.c -fstack-protector-all
    run 1 tcrun-sz -sandbox -o plain.o plain.bc
    assert_contains '-fstack-protector in the sandbox'
}
