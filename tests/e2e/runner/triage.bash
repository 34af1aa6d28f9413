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

# The test p/sum.c, whose six static functions each multiply by a number of their own.
sum_program() {
    write p/sum.c '#include <stdio.h>' 'int base;' \
        '#define F(name, k) __attribute__((noinline)) static int name(int x) { return x * k + base; }' \
        'F(a, 101) F(b, 103) F(c, 107) F(d, 109) F(e, 113) F(f, 127)' \
        'int main(int n, char **v) { base = n; printf("%d\n", a(n) + b(n) + c(n) + d(n) + e(n) + f(n)); }'
    write p/sum.c.expected 666
}

# assert_finding FILTER VALUES: of the JSON that the last `run` printed.
assert_finding() {
    [[ $(jq -c "$1" "$STDOUT" | paste -sd ' ') == "$2" ]] || fail "$1 is not $2 in:"$'\n'"$(cat "$OUTPUT")"
}
