# shellcheck shell=bash
# The small programs that test the validator's rules, as seeds: each keeps the rules, or is one step from that.
HERE=$(dirname "$0")/../../e2e/sandbox
# shellcheck source=../../e2e/sandbox/rules.sh
source "$HERE/rules.sh"
SEEDS=$1 COUNT=0
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

# accepts TARGET: writes a seed for each line. One run of the assembler makes them all, a section each.
accepts() {
    local section
    assemble_object "$1" "$WORK/all" "$(awk '{ print ".section .seed" NR ", \"ax\"; " $0 }')"
    while read -r section; do
        dd if="$WORK/all.o" of="$SEEDS/$1-$((++COUNT))" iflag=skip_bytes,count_bytes status=none \
            skip=$((16#${section% *})) count=$((16#${section#* }))
    done < <(readelf -SW "$WORK/all.o" | sed -nE 's/.* \.seed[0-9]+ +PROGBITS +\w+ (\w+) (\w+) .*/\1 \2/p')
}

refuses() {
    accepts "$1" < <(cut -d ' ' -f 3-)
}
