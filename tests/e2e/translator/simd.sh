# shellcheck shell=bash
# The targets' own vector intrinsics, against llc.
source "$HERE/translator.bash"

# compare_intrinsics RELEASE FLAG...
compare_intrinsics() {
    "clang-$1" "${CLANG[@]:1}" -w -O1 "${@:2}" -c -emit-llvm -o sample.bc "$HERE/sample/intrinsics.c"
    LLC[0]=llc-$1
    same_as_llc sample
    (($(wc -l <O2.txt) > 80)) || fail 'too few checks ran'
}

test_x86_32() { use_target x8632; compare_intrinsics 14 -msse4.2 -maes -mpclmul; agree sample -O2; }
test_arm() { use_target arm32; TRANSLATOR+=(-mattr=neon); compare_intrinsics 14 -mfpu=neon; }
test_arm64() { use_target arm64; compare_intrinsics 22 -march=armv8-a+crc+crypto; agree sample -O2; }

test_x86_64() {
    use_target x8664
    grep -qw avx2 /proc/cpuinfo || EMULATOR=(qemu-x86_64 -cpu max)
    TRANSLATOR+=(-own-local-calls)
    compare_intrinsics 22 -march=haswell -maes
    agree sample -O2
    run 1 tcrun-sz -o sample.o sample.bc
    assert_contains 'passing a vector in code for a processor with AVX'
}
