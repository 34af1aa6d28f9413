# shellcheck shell=bash
# The command line, the configuration file, and show, build and doctor.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

# refused MESSAGE ARGUMENT...
refused() {
    run 2 tcrun "${@:2}"
    assert_contains "$1" "$STDERR"
    assert_equal "$(grep -c '^tcrun: error' "$STDERR")" 1
}

test_mistakes_get_one_clear_message_before_any_test() {
    program good.c ''
    refused "unknown command 'rnu'; did you mean 'run'?" rnu
    refused "unknown option '--anotate'; did you mean '--annotate'?" run programs=p --anotate
    refused "--arch: unknown architecture 'x86_32'; did you mean 'x86-32'?" run programs=p --arch x86_32
    refused "--opt: unknown opt '02b'; did you mean 'O2b'?" run programs=p --opt 02b
    refused "--opt: the list 'O2b,' has an empty item" run programs=p --opt O2b,
    refused "unknown suite 'tortur'; did you mean 'torture'?" run tortur
    refused 'as in programs=p' run p
    refused 'name a suite' run
    refused '--revision needs a value' run programs=p --revision --annotate
    refused "--timeout: 'soon' is not a number" run programs=p --timeout soon
    refused 'must be from 1 to' run programs=p -j0
    refused "'3/2' is not K/N" run programs=p --shard 3/2
    refused 'not a POSIX extended regular expression' run programs=p --filter '('
    refused '--newlib would not be used' run --newlib n.tar programs=p --arch x86-32 --opt O2b_sz
    refused 'nothing to run: x86-32 lacks --mattr=neon' run programs=p --arch x86-32 --mattr neon
    refused "--filetype: unknown value 'ojb'; did you mean 'obj'?" run programs=p --filetype ojb
    refused '--cc would not be used' run programs=p --cc gcc --opt O2b
    refused '--llvm would not be used' run programs=p --llvm 14 --opt O2
    refused "cannot find the compiler 'clang-1' for x86-64 O3f,O2b; install clang-1" run programs=p --llvm 1
    refused "cannot find the translator './none'" run programs=p --arch x86-32 --opt O2b_sz --translator ./none
    refused "cannot find the run wrapper 'no-such-wrapper'" run programs=p --cc gcc --run-under no-such-wrapper
    refused 'programs=absent' run programs=absent --cc gcc
    refused "'tcrun show' does not take --arch" show --arch arm
    refused 'there are no results at .tcrun/results.db' show
    refused "unknown architecture 'mips'" bot --arch mips
    assert_equal "$(step_statuses)" 'tcrun error: FAILURE'
    [[ ! -e .tcrun/results.db ]] || fail 'a run was recorded'
    scratch_is_empty
}

test_every_command_has_help_with_examples() {
    local command
    for command in run bot show accept build doctor llvm-test torture-test; do
        run 0 tcrun --help
        assert_matches "^  $command "
        run 0 tcrun "$command" --help
        assert_contains "Usage: tcrun $command"
        assert_matches "^  tcrun $command"
    done
}

test_the_command_line_overrides_the_environment_which_overrides_the_file() {
    program good.c ''
    write tcrun.ini '[run]' 'cc = gcc' 'opt = O0, O1' 'revision = file' 'machine = file' '[suite programs]' 'source = p'
    run 0 env TCRUN_OPT=O2 TCRUN_REVISION=environment tcrun run programs --opt Os
    assert_equal "$(outcomes 'optset, revision')" 'Os|environment'
    assert_equal "$(query 'SELECT machine FROM run_summaries')" file
}

# shellcheck disable=SC2016 # for the script
test_a_board_a_toolchain_and_an_opt_set_are_configuration() {
    program flags.c 'return !(FROM_TOOLCHAIN && FROM_OPT && getenv("ON_BOARD"));'
    tool 'my site/board' 'ON_BOARD=1 exec "$@"'
    write 'my site/site.ini' '[target board]' 'like = x86-32' 'run-under = ./board' \
        '[toolchain mine]' 'cc = clang-14' 'cflags = -DFROM_TOOLCHAIN' \
        '[opt Ofast]' 'tool = cc' 'flags = -Ofast -DFROM_OPT' '[suite programs]' 'source = ../p'
    run 0 tcrun run programs --config 'my site/site.ini' --arch board --cc mine --opt Ofast
    assert_equal "$(outcomes 'toolchain, arch, optset, verdict')" 'mine|board|Ofast|PASS'
}

test_the_commands_that_show_prints_reproduce_the_failure() {
    program "it's a dir/é bad.c" 'puts("reproduced"); return 7;'
    run 1 tcrun run programs=p --arch arm
    run 0 tcrun show 1 bad
    mkdir elsewhere
    sed -n '/To reproduce/,$p' "$STDOUT" | tail -n +2 >elsewhere/script
    run 7 env -C elsewhere sh script
    assert_contains reproduced
}

test_show_lists_runs_and_finds_tests_by_part_of_a_name() {
    program one/twin.c 'return 1;'
    program two/twin.c ''
    run 1 quick --revision abc
    run 0 tcrun show
    assert_matches '^ +1 .* abc .* complete +2 +2 +FAILED$'
    assert_equal "$(tcrun show --json | jq -c '[.runs[] | .run_id, .status]')" '[1,"complete"]'
    run 0 tcrun show last
    assert_contains 'FAIL: one/twin.c'
    assert_lacks 'two/twin.c'
    refused "'twin.c' could mean 2 tests" show 1 twin.c
    refused "did you mean 'two/twin.c'?" show 1 two/twni.c
    refused 'there is no run 9' show 9
    tcrun show last >/dev/full 2>"$STDERR" && fail 'lost output went unnoticed'
    assert_contains 'cannot write to standard output' "$STDERR"
}

test_a_terminal_gets_a_progress_bar_and_colour_unless_no_color() {
    program slow.c 'usleep(300000); return 1;'
    run 1 env TERM=xterm script -qec "${QUICK[*]}" /dev/null
    assert_matches '\[\.{20}\] 0/1  slow\.c'
    assert_contains $'\e[1;31mFAIL\e[0m'
    run 0 env TERM=xterm NO_COLOR=1 script -qec 'tcrun show last' /dev/null
    assert_lacks $'\e['
}

test_build_makes_one_program_from_several_files() {
    write main.c 'int answer(void);' 'int main(void) { return answer(); }'
    write answer.cpp 'extern "C" int answer() { return *new int(ANSWER); }'
    run 0 tcrun build main.c answer.cpp -o built --arch arm --opt O0f --cflags -DANSWER=42
    run 42 qemu-arm -L /usr/arm-linux-gnueabihf built
    run 1 tcrun build main.c -o unbuilt --cc gcc
    assert_contains "undefined reference to \`answer'"
    [[ ! -e unbuilt ]] || fail 'a failed build left an output'
    refused 'takes one' build main.c -o built --opt O0b,O2b
    refused 'would overwrite the source' build main.c -o ./main.c --cc gcc
}

test_doctor_says_what_works_and_what_to_install() {
    write tcrun.ini '[target arm]' 'emulator = qemu-absent'
    run 2 tcrun doctor --arch x86-64,arm
    assert_matches '^x86-64 O3f,O2b +ok$'
    assert_matches "^arm O3f,O2b +cannot find the emulator 'qemu-absent'.*install qemu-user"
    run 0 tcrun doctor --arch x86-64 --cc gcc --json
    assert_equal "$(jq -c '[.configurations[] | .optset, .works]' "$STDOUT")" '["O2",true]'
}

test_a_configuration_file_reads_the_same_however_it_was_saved() {
    program good.c ''
    printf '\xef\xbb\xbf[run] \r\n\r\n\tcc\t=\tgcc  \r\nopt = O0 , O1\t\r\n[suite programs]\r\nsource = p ' >tcrun.ini
    run 0 tcrun run programs
    assert_equal "$(outcomes 'toolchain, optset')" $'gcc-12|O0\ngcc-12|O1'
    write tcrun.ini '[run]' 'tiemout = 3'
    refused "tcrun.ini:2: unknown key 'tiemout'; did you mean 'timeout'?" run programs=p
}

test_inputs_past_their_limits_are_refused() {
    program good.c ''
    truncate --size 1T huge
    refused 'huge is larger than the limit' run programs=p --cc gcc --config huge
    refused 'huge is larger than the limit' run programs=p --cc gcc -x huge
    refused '/dev/zero is larger than the limit' run programs=p --cc gcc -x /dev/zero
    printf '%09000d\n' 0 >long
    refused 'long:1: the line is longer than' run programs=p --cc gcc --config long
    refused 'long:1: the line is longer than 4000 bytes' run programs=p --cc gcc -x long
}
