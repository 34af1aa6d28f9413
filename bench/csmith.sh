#!/usr/bin/env bash
# bench/csmith.sh WORK [COUNT [FIRST_SEED [OPTION...]]]
# Runs COUNT (default: 1000) Csmith programs on each architecture through both recipes. Each must print the checksum
# that it prints through llc -O2. A seed is passed over if llc's program prints none within two seconds of CPU
# time: clang may turn an endless loop into undefined behaviour.
# The options go to `tcrun run`. Exits with 1 if any differ. See translator.bash for the variables.
set -euo pipefail
# shellcheck source=translator.bash
source "$(dirname "$0")/translator.bash"
count=${2:-1000} first=${3:-1}
[[ $# -gt 0 && $count =~ ^[1-9][0-9]*$ && $first =~ ^[1-9][0-9]*$ ]] ||
    refuse "usage: $0 WORK [COUNT [FIRST_SEED [OPTION...]]]"
command -v csmith >/dev/null || refuse "csmith is missing: run 'apt-get install csmith libcsmith-dev'"
enter "$1"
export flags='-w -I/usr/include/csmith' tcrun

# prepare ARCH SEED: leaves programs/SEED.c and what it must print, or nothing.
prepare() {
    local emulator=() status=0
    [[ $1 != arm ]] || emulator=(qemu-arm -L /usr/arm-linux-gnueabihf)
    mkdir "seed-$2" && cd "seed-$2" && csmith --seed "$2" -o "$2.c" &&
        "$tcrun" build "$2.c" -o program --arch "$1" --opt O3f,O2b --cflags "$flags" --config /dev/null -q || return 255
    { (ulimit -t 2 -c 0 && exec "${emulator[@]}" ./program) >"$2.c.expected"; } 2>/dev/null || status=$?
    if ((status == 0)) && grep -q '^checksum = ' "$2.c.expected"; then
        mv "$2.c" "$2.c.expected" "../programs-$1"
    fi
    cd .. && rm -r "seed-$2"
}
export -f prepare

for arch in ${archs//,/ }; do
    rm -rf "programs-$arch" seed-*
    mkdir "programs-$arch"
    for ((next = first, missing = count; missing; missing = count - kept)); do
        ((next - first < 2 * count + 20)) || refuse "most of llc's programs for $arch do not run"
        # shellcheck disable=SC2016
        seq "$next" "$((next + missing - 1))" | xargs -P "$jobs" -n 1 bash -c 'prepare "$0" "$1"' "$arch" ||
            refuse "cannot build a program for $arch with llc"
        next=$((next + missing)) kept=$(find "programs-$arch" -name '*.c' | wc -l)
    done
    echo "$arch: $count programs from the seeds $first to $((next - 1))"
    run_tcrun "programs=programs-$arch" --arch "$arch" --opt O0b_sz,O2b_sz --cflags "$flags" "${@:4}"
done
report differ "verdict != 'PASS'" true
