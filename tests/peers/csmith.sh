#!/usr/bin/env bash
# Random programs through the translator and through llc.
#
#   tests/peers/run csmith WORK [COUNT [FIRST_SEED [OPTION...]]]
#
# Runs COUNT (default: 1000) Csmith programs on each architecture through both recipes. Each must print the checksum
# that it prints through llc -O2. A seed is passed over if llc's program prints none within a second of CPU time, on
# this or an earlier architecture: many programs never end, and clang may turn those into undefined behaviour.
# WORK keeps the programs and llc's checksums, so with the cache a later run repeats only the translator's part.
# The options go to `tcrun run`. Exits with 1 if any differ. See translator.bash for the variables.
set -euo pipefail
# shellcheck source=translator.bash
source "$(dirname "$0")/translator.bash"
count=${2:-1000} first=${3:-1}
[[ $# -gt 0 && $count =~ ^[1-9][0-9]*$ && $first =~ ^[1-9][0-9]*$ ]] ||
    refuse "usage: $check WORK [COUNT [FIRST_SEED [OPTION...]]]"
need csmith 'csmith libcsmith-dev'
enter "$1"
options=(--cflags '-w -I/usr/include/csmith' "${@:4}")
mkdir -p generated passed-over

# Wraps llc's programs. tcrun does not tell a wrapper the test's name, so each program prints its seed first.
cat >record <<'END'
#!/usr/bin/env bash
ulimit -t 1 -c 0
output=$("${@:2}") && status=0 || status=$?
[[ -z $output ]] || echo "$output"
[[ $status != 0 || ! $output =~ ^seed\ ([0-9]+).checksum ]] || echo "$output" >"$1/${BASH_REMATCH[1]}.c.expected"
exit "$status"
END
chmod +x record

generate() {
    [[ ! -e generated/$1.c ]] || return 0
    {
        (cd generated && csmith --seed "$1") &&
            printf '__attribute__((constructor)) static void announce(void) { printf("seed %s\\n"); }\n' "$1"
    } >"generated/$1.new" && mv "generated/$1.new" "generated/$1.c"
}
export -f generate

# try_seeds ARCH DIRECTORY SEED...: adds the programs that llc gives a checksum for, each with what it must print.
try_seeds() {
    local arch=$1 directory=$2 seed emulator='' filters=()
    shift 2
    [[ $arch != arm ]] || emulator='qemu-arm -L /usr/arm-linux-gnueabihf'
    [[ $arch != arm64 ]] || emulator='qemu-aarch64 -L /usr/aarch64-linux-gnu'
    # shellcheck disable=SC2016
    printf '%s\n' "$@" | xargs -P "$jobs" -n 1 bash -c 'generate "$0"' || refuse "csmith failed"
    for seed; do
        cp "generated/$seed.c" "$directory"
        filters+=("$seed")
    done
    rm -rf checksums && mkdir checksums
    run_tcrun "programs=$directory" --arch "$arch" --opt O2b --filter "^($(IFS='|' && echo "${filters[*]}"))\.c$" \
        --run-under "$(printf '%q ' "$PWD/record" "$PWD/checksums")$emulator" "${options[@]}"
    for seed; do
        mv "checksums/$seed.c.expected" "$directory" 2>/dev/null || mv "$directory/$seed.c" "passed-over/$seed.c"
    done
}

# prepare ARCH DIRECTORY: fills the directory up to COUNT programs.
prepare() {
    local seed seeds missing
    mkdir -p "$2"
    while missing=$((count - $(find "$2" -name '*.expected' | wc -l))) && ((missing > 0)); do
        seeds=()
        for ((seed = first; ${#seeds[@]} < missing && ${#seeds[@]} < 250; seed++)); do
            ((seed - first < 2 * count + 20)) || refuse "most of llc's programs for $1 do not run; see $PWD/tcrun.log"
            [[ -e passed-over/$seed.c || -e $2/$seed.c.expected ]] || seeds+=("$seed")
        done
        try_seeds "$1" "$2" "${seeds[@]}"
    done
}

for arch in ${archs//,/ }; do
    prepare "$arch" "programs-$arch-$first"
done
rm -f results.db results.db-*
for arch in ${archs//,/ }; do
    run_tcrun "programs=programs-$arch-$first" --arch "$arch" --opt O0b_sz,O2b_sz "${options[@]}"
done
report differ "verdict != 'PASS'" true
