# shellcheck shell=bash
# Sharing make's -j.
source "$HERE/common.bash"

# waiting NAME...: programs that announce themselves in started/, and run until the file `go` exists.
waiting() {
    local name
    mkdir started
    for name; do
        program "$name.c" "$(note_pid "started/$name") while (access(\"$PWD/go\", F_OK)) usleep(10000);"
    done
}

started() {
    (($(find started -type f | wc -l) == $1))
}

# Empties the pipe.
tokens() {
    dd if=pipe iflag=nonblock status=none 2>/dev/null | fold -w1 | sort | paste -sd '' || true
}

test_tokens_from_a_fifo_bound_the_jobs_and_come_back() {
    waiting a b c d
    mkfifo pipe
    exec 7<>pipe
    printf x >&7
    MAKEFLAGS="k -j9 --jobserver-auth=fifo:$PWD/pipe" "${QUICK[@]}" --timeout 500 >"$STDOUT" &
    local runner=$!
    eventually started 2
    sleep 0.5
    started 2 || fail 'more jobs than tokens'
    printf y >&7
    eventually started 3
    touch go
    wait "$runner"
    assert_equal "$(tokens)" xy
}

test_tokens_come_back_after_any_signal() {
    waiting a b c
    mkfifo pipe
    exec 7<>pipe
    local signal runner
    for signal in TERM KILL; do
        rm -f started/*
        printf xy >&7
        MAKEFLAGS='-j3 --jobserver-auth=7,7' "${QUICK[@]}" --timeout 500 >"$STDOUT" &
        runner=$!
        eventually started 3
        kill -"$signal" "$runner"
        wait "$runner" || true
        eventually scratch_is_empty
        assert_equal "$(tokens)" xy
    done
}

test_under_make() {
    waiting a b c
    write Makefile 'shares:' $'\t'"+${QUICK[*]} --timeout 500" 'does-not:' $'\t'"${QUICK[*]}"
    make -j3 shares >"$OUTPUT" 2>&1 &
    eventually started 3
    touch go
    wait $!
    assert_contains '3 at a time'
    assert_lacks jobserver
    # make 4.4 shares its fifo with every recipe.
    run 0 make -j3 does-not
    [[ $(make --version) != 'GNU Make 4.3'* ]] || assert_contains "begin the recipe with '+'"
}

test_descriptors_that_are_no_pipe_are_left_alone() {
    program a.c ''
    program b.c ''
    echo data >file
    exec 7<file
    exec 8>>file
    MAKEFLAGS='-j2 --jobserver-auth=7,8' run 0 quick
    assert_contains 'jobserver is out of reach'
    assert_equal "$(<file)" data
}
