#!/usr/bin/env bash
# The translator's objects beside what the GNU assembler makes of its assembly.
#
#   tests/peers/run filetypes WORK [SUITE[=SOURCE] [OPTION...]]
#
# Checks over a suite (default: torture) that assembling asm and iasm gives the bytes, relocations and symbols of
# obj. The options go to `tcrun run`. Exits with 1 if any differ. See translator.bash for the variables.
set -euo pipefail
# shellcheck source=translator.bash
source "$(dirname "$0")/translator.bash"
(($#)) || refuse "usage: $check WORK [SUITE[=SOURCE] [OPTION...]]"
suite=${2:-torture}
[[ $suite != *=* || ! -e ${suite#*=} ]] || suite=${suite%%=*}=$(realpath "${suite#*=}")
enter "$1"

# Stands in for the translator. tcrun ends its command with -o OBJECT MODULE, and of two options the later counts.
{
    printf '#!/usr/bin/env bash\ntranslator=%q compare=%q\n' "${tcrun%/*}/tcrun-sz" \
        "$root/tests/e2e/translator/same_object.py"
    cat <<'END'
"$translator" "$@" || exit
[[ ${*: -1} == *.bc ]] || exit 0
object=${*: -2:1}
case $* in
*-target=x8632*) assembler=i686-linux-gnu-as ;;
*-target=x8664*) assembler=x86_64-linux-gnu-as ;;
*-target=arm64*) assembler=aarch64-linux-gnu-as ;;
*) assembler=arm-linux-gnueabihf-as ;;
esac
assemble() {
    "$translator" "${@:2}" "-filetype=$1" -o "$object.$1.s" && "$assembler" -o "$object.$1.o" "$object.$1.s"
}
said=$({ assemble asm "$@" && assemble iasm "$@" && "$compare" "$object" "$object".{asm,iasm}.o; } 2>&1) && exit 0
echo "error: the filetypes differ: ${said//$'\n'/ }" >&2
exit 1
END
} >translator
chmod +x translator

run_tcrun "$suite" --arch "$archs" --opt O0b_sz,O2b_sz --translator "$PWD/translator" --no-cache "${@:3}"
differ="coalesce(reason, '') LIKE '%the filetypes differ%'"
report differ "$differ" "$differ OR verdict = 'PASS' OR phase IN ('link', 'inspect', 'run', 'verify')"
