# shellcheck shell=bash
# Tools with planted faults, for the tests of hybrids and triage.
source "$HERE/common.bash"

# altering FILE TOOL SED_SCRIPT [PATTERN]: TOOL, but it reads its module as the script edits it. With a PATTERN,
# only when its arguments match that.
altering() {
    write "$1" <<END
#!/bin/bash
[[ \${*: -1} == *.bc && \$* == ${4:-*} ]] || exec $2 "\$@"
echo "\$*" >>'$PWD/$1.calls'
llvm-dis-14 "\${@: -1}" -o - | sed -E '$3' | llvm-as-14 | $2 "\${@:1:\$#-1}"
END
    chmod +x "$1"
}

altering_translator() {
    altering "$1" tcrun-sz "${@:2}"
}
