# shellcheck shell=bash
# The project's own machinery: installation, the package script and the test harness.

test_an_installed_tree_works_wherever_it_is_moved() { # heavy
    run 0 make -s -o all -C "$ROOT" BUILD="$BUILD" PREFIX="$PWD/prefix" install
    mv prefix 'moved tree'
    assert_equal "$(find 'moved tree' -type l -not -lname '/usr/lib/gcc*/riscv64-linux-gnu')" ''
    assert_equal "$(find 'moved tree' -name '*.c' -not -path '*/sample/*' -not -path '*/libc/port/*')" ''
    run 0 'moved tree/bin/tcrun' run torture=builtin --arch avr --cc gcc --filter pointer-width --db avr.db
    run 0 'moved tree/bin/tcrun' run programs=builtin --arch x86-32 --opt O3f,O2b,O2b_sz
    assert_equal "$(query 'SELECT verdict, count(*) FROM outcomes GROUP BY 1')" 'PASS|4'
    run 0 'moved tree/bin/tcrun' show last text/powers.c
    assert_contains 'moved tree/lib/tcrun/szrt_native_x8632.a'
    # DejaGnu cannot load a file whose path has a space.
    mv 'moved tree' moved
    run 0 moved/bin/tcrun run dejagnu=builtin --cc gcc --exp dg.exp=sums.c
    assert_contains '3 passed'
}

# mock NAME COMMANDS
mock() {
    write "mocks/$1" '#!/bin/sh' "$2"
    chmod +x "mocks/$1"
}

test_packages_are_installed_as_root_through_sudo_or_by_the_user() {
    mock dpkg-query "awk '{ for (i = 2; i <= NF; i++) if (\$i != \"libelf-dev\") print \"installed\", \$i }' '$ROOT/packages.txt'"
    mock apt-get 'echo "apt-get $*" >>calls'
    for tool in bash env awk dirname sort grep true; do ln -s "$(type -P $tool)" mocks; done
    local install=(env PATH="$PWD/mocks" "$ROOT/scripts/install-packages")

    mock id 'echo 1000'
    run 0 "${install[@]}" lint
    run 1 "${install[@]}" build
    assert_matches 'apt-get install -y --no-install-recommends libelf-dev$'
    [[ ! -e calls ]] || fail "apt-get was called"

    mock sudo 'echo sudo >>calls; exec "$@"'
    run 0 "${install[@]}" build
    assert_contains 'with sudo'
    assert_equal "$(tail -n 2 calls)" $'sudo\napt-get install -y --no-install-recommends libelf-dev -qq'

    rm calls
    mock id 'echo 0'
    run 0 "${install[@]}" build
    assert_contains libelf-dev calls
    assert_lacks sudo calls
}

test_the_harness_counts_every_kind_of_failure() {
    mkdir -p copy/tests/e2e
    cp "$ROOT/tests/run" copy/tests
    cp "$ROOT/tests/e2e/lib.sh" copy/tests/e2e
    write copy/Makefile 'all: ; mkdir -p build'
    write copy/tests/e2e/good/a.sh 'test_passes() { run 1 false; }'
    write copy/tests/e2e/bad/a.sh 'test_status() { run 0 false; }' 'test_midway() { false; true; }' \
        'test_text() { run 0 echo a; assert_contains b; }'
    write copy/tests/e2e/bad/empty.sh ''
    write copy/tests/unit/broken/a.c ''
    run 1 env BUILD=build copy/tests/run
    assert_equal "$(tail -n 1 "$STDOUT")" '1 passed, 5 failed'
    run 0 env BUILD=build copy/tests/run good
    assert_equal "$(tail -n 1 "$STDOUT")" '1 passed, 0 failed'
    write copy/tests/e2e/good/b.sh 'test_skips() { skip "no kernel for it"; false; }'
    run 0 env BUILD=build copy/tests/run good
    assert_equal "$(tail -n 1 "$STDOUT")" '1 passed, 0 failed, 1 skipped'
    assert_contains 'no kernel for it'
    run 1 env BUILD=build copy/tests/run e2e/good/b
    run 1 env BUILD=build copy/tests/run e2e/good/other
    assert_contains 'no test matches'
}
