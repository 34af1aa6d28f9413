# shellcheck shell=bash
# The manual pages, the completions, --version and the Debian package.
MANUAL=$BUILD/manual

commands() {
    tcrun --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'
}

options_in_help() {
    tcrun "$1" --help | sed -n '/^[A-Z][a-z]*:$/,/^Examples:/p' | grep -oP '^  (-., )?\K--[a-z0-9-]+' | sort
}

test_every_command_has_a_page_with_its_options() {
    local command
    (($(commands | wc -l) > 15)) || fail 'the commands are gone from --help'
    for command in $(commands); do
        run 0 groff -man -ww -Tascii -P-cbou -rLL=200n "$MANUAL/man/man1/tcrun-$command.1"
        assert_equal "$(<"$STDERR")" ''
        assert_equal "$(sed -n '/^OPTIONS/,/^EXAMPLES/p' "$STDOUT" | grep -oP '^ {7}(-., )?\K--[a-z0-9-]+' | sort)" \
            "$(options_in_help "$command")"
    done
    run 0 groff -man -ww -Tascii -P-cbou "$MANUAL"/man/man1/tcrun{,-sz,-sandbox,-c++}.1
    assert_equal "$(<"$STDERR")" ''
    assert_contains 'tcrun-compare(1)'
    assert_contains '-filetype=TYPE'
}

# bash_offers WORD...: for the last word.
bash_offers() {
    # shellcheck disable=SC2016
    bash -c 'source "$0"; COMP_WORDS=(tcrun "$@") COMP_CWORD=$#; _tcrun; echo "${COMPREPLY[*]}"' \
        "$MANUAL/bash-completion/completions/tcrun" "$@"
}

test_bash_completes() {
    assert_equal "$(bash_offers com)" compare
    assert_equal "$(bash_offers run -v tor)" torture
    assert_equal "$(bash_offers run --annotate = git)" 'github gitlab'
    assert_equal "$(bash_offers run --filetype '')" 'obj asm iasm'
    assert_equal "$(bash_offers run --db tor)" ''
    assert_equal "$(bash_offers show -- | tr ' ' '\n' | sort)" "$(options_in_help show)"
}

test_fish_completes() {
    # shellcheck disable=SC2016
    run 0 fish --no-config -c 'source $argv[1]; for line in $argv[2..]; complete -C "tcrun $line"; end' \
        "$MANUAL/fish/vendor_completions.d/tcrun.fish" com 'run tor' 'run --annotate=gith' 'show --ra' 'run --ra'
    assert_equal "$(cut -f1 "$OUTPUT" | head -n 4 | paste -sd' ')" 'compare torture --annotate=github --raw'
    assert_equal "$(grep -c -e --raw "$OUTPUT")" 1
}

# Zsh completes only on a terminal. There, tcrun is a function that notes its words.
test_zsh_completes() {
    write .zshrc "fpath=('$MANUAL/zsh/site-functions' \$fpath)" 'autoload compinit && compinit -u -D' \
        'tcrun() { echo "$*" >>typed }'
    # shellcheck disable=SC2016
    run 0 zsh -f -c 'zmodload zsh/zpty; zpty shell zsh -d -i
        for line; do zpty -w shell "$line"; done; while zpty -r shell; do :; done' zsh \
        $'tcrun com\t' $'tcrun run tor\t--annot\tgith\t--filet\tia\t' $'tcrun show --ra\t' exit
    assert_equal "$(<typed)" $'compare\nrun torture --annotate=github --filetype=iasm\nshow --raw'
}

test_the_commit_comes_from_git_or_from_an_archive() {
    run 0 tcrun --version
    assert_matches '^tcrun [0-9.]+ \(commit ([0-9a-f]{12}(-modified)?|unknown)\)$'
    install -D -t scripts "$ROOT/scripts/describe-commit"
    cp "$ROOT/.gitattributes" .
    # shellcheck disable=SC2016
    write packaging/commit '$Format:%H$'
    assert_equal "$(scripts/describe-commit)" unknown
    local git=(git -c user.name=test -c user.email=test@example.org) commit
    git init -q && git add scripts packaging .gitattributes && "${git[@]}" commit -qm first
    commit=$(git rev-parse HEAD | cut -c1-12)
    assert_equal "$(scripts/describe-commit)" "$commit"
    git archive --prefix=unpacked/ HEAD | tar -x
    "${git[@]}" commit -qm second --allow-empty
    assert_equal "$(unpacked/scripts/describe-commit)" "$commit"
    echo >>.gitattributes
    assert_equal "$(scripts/describe-commit)" "$(git rev-parse HEAD | cut -c1-12)-modified"
}

test_the_package_runs_the_built_in_suites_from_elsewhere() { # heavy
    run 0 make -s -o all -C "$ROOT" BUILD="$BUILD" DEB_DIRECTORY="$PWD" deb
    run 0 dpkg-deb --field tcrun_*.deb
    assert_matches '^Depends: .*libc6 \(>= .*libsqlite3-0.*libjs-chart.js'
    assert_matches '^Recommends: .*clang-14.*qemu-user'
    dpkg-deb --extract tcrun_*.deb elsewhere
    ls elsewhere/usr/share/{man/man1/tcrun-run.1.gz,bash-completion/completions/tcrun,zsh/vendor-completions/_tcrun}
    export PATH=$PWD/elsewhere/usr/bin:/usr/bin:/bin
    run 0 tcrun run {torture,llvm-testsuite,programs}=builtin --arch x86-32 --opt O2b_sz
    run 0 tcrun run crosstest --arch x86-32 --opt O2b_sz --filter '^global$'
    run 0 tcrun run lit=builtin
    run 0 tcrun run dejagnu=builtin --cc gcc --exp dg.exp=sums.c
    assert_equal "$(query "SELECT count(DISTINCT suite) FROM outcomes WHERE verdict = 'PASS'")" 6
    run 0 tcrun show 1 text/powers.c
    assert_contains "$PWD/elsewhere/usr/lib/tcrun/szrt_native_x8632.a"
    assert_lacks "$BUILD/lib"
    assert_lacks "$BUILD/bin"
}
