# shellcheck shell=bash
# The loader's services, called by sample/services.c on each target.

# build_sample TARGET TRIPLE [FLAG...]
build_sample() {
    clang-14 "--target=$2" "${@:3}" -O1 -fno-pie -ffreestanding -I"$ROOT" -c -emit-llvm -o program.bc \
        "$HERE/sample/services.c"
    tcrun-sz -sandbox -O2 -filetype=obj -o program.o program.bc
    ld.lld-14 -static -T "$BUILD/runtime/sandbox_$1.ld" -o program program.o
    PROGRAM=$PWD/program
}

check_streams() {
    PASSED=on OTHER=hidden run 0 tcrun-sandbox --env A=0 --env PASSED --env UNSET --env 'A=1 =2' program --help '' \
        'b c' <<<input
    assert_equal "$(<"$STDOUT")" $'program\n--help\n\nb c\nA=1 =2\nPASSED=on'
    assert_equal "$(<"$STDERR")" input
    # No descriptor of the loader's takes the place of a closed stream.
    tcrun-sandbox --dir . program echo <&- >&- 2>&-
}

check_files() {
    mkdir files
    run 0 env -C files tcrun-sandbox --dir . "$PROGRAM" files
    assert_equal "$(<"$STDOUT") $(ls files) $(<files/kept)" "$PWD/files kept 012x"
    run 0 env -C files tcrun-sandbox --dir . "$PROGRAM" bad
    assert_equal "$(wc -c <files/file)" 0
    run 0 tcrun-sandbox program heap
}

# expect OUTCOME ACTION...: see try_paths in the sample.
expect() {
    run 0 env -C tree/granted tcrun-sandbox --dir . --read-dir "$PWD/alias" "$PROGRAM" paths "${@:2}"
    assert_equal "$(paste -d ' ' <(printf '%s\n' "${@:2}") "$STDOUT")" "$(printf "%s $1\n" "${@:2}")"
}

check_paths() {
    local folder before
    for folder in granted granted/sub granted-not readable outside; do write "tree/$folder/file" text; done
    ln -s tree/readable alias
    ln -s ../outside tree/granted/out
    ln -s "$PWD/tree/outside/file" tree/granted/absolute
    ln -s ../outside/new tree/granted/dangling
    ln -s ../readable/file tree/granted/data
    ln -s sub tree/granted/in
    ln -s loop tree/granted/loop
    mkfifo tree/granted/pipe
    before=$(find tree -printf '%p %s %T@\n')
    expect EACCES {r,w,t,s,u,m,d,\<,\>}{../outside/file,../outside/missing,out/file,../granted-not/file} \
        {r,w,s}{absolute,dangling,..,sub/../../outside/file,in/../..,"$PWD/tree/outside/file"} rpipe wpipe \
        {w,t,u,\<,\>}../readable/file m../readable/new {w,t}data
    expect ELOOP rloop wloop/file
    expect ENOENT rmissing wmissing/file rmissing/../file
    expect EINVAL d.
    expect 'done' {r,s}{file,in/file,in/../file,data,../readable/file,../granted/file,.,/dev/null} \
        "r$PWD/tree/granted/file" "r$PWD/alias/file" w/dev/null
    assert_equal "$(find tree -printf '%p %s %T@\n')" "$before"
    expect 'done' uabsolute '<out' '>dangling'
    assert_equal "$(ls tree/outside) $(<tree/granted/dangling)" 'file text'
    run 0 tcrun-sandbox program paths rprogram
    assert_equal "$(<"$STDOUT")" EACCES
    # The loader's own entry, where its memory is.
    run 0 tcrun-sandbox --read-dir /proc/self program paths r/proc/self/status
    assert_equal "$(<"$STDOUT")" EACCES
}

check_services() {
    build_sample "$@"
    check_streams
    check_files
    check_paths
}

test_x86_32() {
    check_services x8632 i686-linux-gnu -march=pentium4
}

test_x86_64() {
    check_services x8664 x86_64-linux-gnux32
}

test_arm() {
    check_services arm32 armv7-linux-gnueabihf -marm -mfpu=vfpv3-d16
}
