# shellcheck shell=bash
# The llvm-testsuite suite, with real CMake, on the sample and on copies of it.

copy_sample() {
    cp -R "$ROOT/suites/llvm-testsuite/sample" "$1"
}

# verdict NAME: VERDICT|PHASE|REASON of the test whose name ends so, in the last run.
verdict() {
    query "SELECT verdict, phase, reason FROM outcomes WHERE test LIKE '%/$1' ORDER BY run_id DESC LIMIT 1"
}

test_sample_passes_and_its_source_is_untouched() {
    copy_sample 'the suite'
    run 0 tcrun run 'llvm-testsuite=the suite' --arch x86-32 --opt O0f,O3f,O2b
    assert_equal "$(query 'SELECT verdict, count(*) FROM outcomes GROUP BY 1')" 'PASS|12'
    assert_equal "$(grep -c configuring "$OUTPUT")" 1
    diff -r 'the suite' "$ROOT/suites/llvm-testsuite/sample"
}

test_sample_passes_under_the_emulator() { # heavy
    run 0 tcrun run llvm-testsuite=builtin --arch arm --opt O3f,O2b
    assert_equal "$(query 'SELECT verdict, count(*) FROM outcomes GROUP BY 1')" 'PASS|6'
}

test_a_program_runs_in_a_directory_named_as_under_lit() {
    copy_sample suite
    write suite/SingleSource/UnitTests/status.c '#include <string.h>' '#include <unistd.h>' \
        'int main(void) { return strcmp(strrchr(getcwd(NULL, 0), 47), "/UnitTests") ? 1 : 3; }'
    write suite/SingleSource/UnitTests/status.reference_output 'exit 3'
    run 0 tcrun run llvm-testsuite=suite --cc gcc --opt O0 --filter status
    assert_matches '^PASS' <(verdict status)
}

test_wrong_programs_and_missing_inputs_are_caught() {
    copy_sample suite
    local benchmarks=suite/SingleSource/Benchmarks
    sed -i 's/-r 0.0001/-a 1000/' $benchmarks/CMakeLists.txt
    sed -i 's/return 0;/fflush(stdout); __builtin_abort();/' $benchmarks/integrate.c
    sed -i 's/2000/2001/' $benchmarks/collatz.c
    sed -i 's/return atoi.*/return 0;/' suite/SingleSource/UnitTests/status.c
    sed -i 's/Square<12>/Square<11>/' suite/SingleSource/UnitTests/shapes.cpp
    rm suite/MultiSource/Applications/tally/text.txt
    sed -i 's/COMMAND seq/COMMAND false/' suite/MultiSource/Benchmarks/heapsort/CMakeLists.txt
    run 2 tcrun run llvm-testsuite=suite --cc gcc --opt O0
    assert_matches '^FAIL\|run\|.*SIGABRT' <(verdict integrate)
    assert_matches '^FAIL\|verify\|.*MD5' <(verdict collatz)
    assert_equal "$(verdict status)" 'FAIL|verify|it exited with 0, not 3'
    assert_equal "$(verdict shapes)" 'FAIL|verify|line 2: expected "144", got "121"'
    assert_matches '^ERROR\|.*suite/MultiSource/Applications/tally/text.txt is missing' <(verdict tally)
    assert_matches '^ERROR\|.*heapsort_input did not generate' <(verdict heapsort)
}

test_the_configuration_is_kept_only_while_nothing_changes() {
    copy_sample suite
    local list=(tcrun run llvm-testsuite=suite --cc gcc --opt O0 --dir SingleSource/UnitTests --list)
    run 0 "${list[@]}"
    assert_contains configuring
    assert_lacks Benchmarks
    run 0 "${list[@]}"
    assert_lacks configuring

    find .cache -name status.test -delete
    run 0 "${list[@]}"
    assert_contains SingleSource/UnitTests/status

    echo 'sample_test(added SOURCES status.c)' >>suite/SingleSource/UnitTests/CMakeLists.txt
    run 0 "${list[@]}"
    assert_contains SingleSource/UnitTests/added
}

test_settings_reach_cmake_and_the_torture_copy_needs_asking_for() {
    copy_sample suite
    write suite/SingleSource/gcc-c-torture/CMakeLists.txt 'sample_test(copy SOURCES ../UnitTests/status.c)'
    printf '%s\n' 'add_subdirectory(gcc-c-torture)' 'if(FIRST AND SECOND)' \
        'sample_test(asked SOURCES UnitTests/status.c)' 'endif()' >>suite/SingleSource/CMakeLists.txt
    write tcrun.ini '[suite llvm-testsuite]' 'source = suite' 'option = size=default' \
        'option = cmake=-DFIRST=ON' 'option = cmake=-DSECOND=ON'
    local command=(tcrun run llvm-testsuite --cc gcc --opt O0)
    run 0 "${command[@]}" --dir SingleSource --list
    assert_contains SingleSource/asked
    assert_lacks gcc-c-torture
    run 0 "${command[@]}" --dir SingleSource/gcc-c-torture --list
    assert_contains SingleSource/gcc-c-torture/copy
    # The small reference would now be the wrong one.
    run 0 "${command[@]}" --dir SingleSource --filter integrate
    run 0 tcrun show last SingleSource/Benchmarks/integrate
    assert_lacks SMALL_PROBLEM_SIZE
}

test_a_suite_that_does_not_configure_stops_the_run() {
    copy_sample suite
    echo 'message(FATAL_ERROR "a library is absent")' >>suite/MultiSource/CMakeLists.txt
    run 2 tcrun run llvm-testsuite=suite --cc gcc --opt O0
    assert_contains 'CMake Error at MultiSource/CMakeLists.txt:3'
    assert_contains 'a library is absent'
}

# Encoders in the real suite go back to fill in a header, which lit's redirection allows.
test_a_program_can_seek_in_its_output() {
    copy_sample suite
    write suite/SingleSource/UnitTests/status.c '#include <stdio.h>' \
        'int main(void) { puts("size ?"); fseek(stdout, 5, SEEK_SET); putchar(55); return 0; }'
    write suite/SingleSource/UnitTests/status.reference_output 'size 7' 'exit 0'
    run 0 tcrun run llvm-testsuite=suite --cc gcc --opt O0 --filter status
}

test_a_program_cannot_write_into_the_source() {
    copy_sample suite
    local home=suite/SingleSource/UnitTests
    write $home/data.txt original
    write $home/CMakeLists.txt 'sample_test(status SOURCES status.c DATA data.txt)'
    write $home/status.c '#include <stdio.h>' 'int main(void) { return fputs("new", fopen("data.txt", "w")) < 0; }'
    write $home/status.reference_output 'exit 0'
    run 0 tcrun run llvm-testsuite=suite --cc gcc --opt O0 --filter status
    assert_equal "$(<$home/data.txt)" original
}

# add_external NAME LINE...: a test in the manner of SPEC's, with its sources and data outside the suite.
add_external() {
    write "suite/External/$1.script" "${@:2}"
    cat >>suite/External/CMakeLists.txt <<END
add_executable($1 \${OWNED_ROOT}/add.c)
add_custom_command(TARGET $1 POST_BUILD COMMAND \${CMAKE_COMMAND} -E copy_directory \${OWNED_ROOT}/data
                   \${CMAKE_CURRENT_BINARY_DIR}/run)
configure_file($1.script $1.test COPYONLY)
END
}

test_external_tests_run_several_times_and_compare_files() {
    copy_sample suite
    write suite/External/lit.local.cfg ''
    write owned/add.c '#include <stdio.h>' '#include <stdlib.h>' \
        'int main(int count, char **words) { int n; scanf("%d", &n); printf("%d\n", n + atoi(words[1])); return count - 2; }'
    write owned/data/in 1
    write owned/data/compare/out 6
    local check='VERIFY: %b/fpcmp %S/run/compare/out %S/run/out'
    add_external right 'RUN: cd %S/run ; ../right 2 < in > half' 'RUN: %S/right 3 < half > %S/run/out' "$check"
    add_external wrong 'RUN: %S/wrong 4 < run/in > run/out' "$check"
    add_external silent 'RUN: %S/silent 5 < run/in' "$check"
    add_external early 'RUN: %S/early 5 fail < run/in' 'RUN: %S/early 5 < run/in > run/out' "$check"
    add_external blind 'RUN: %S/blind 5 < run/in > run/out' 'VERIFY: %b/fpcmp %S/run/lost %S/run/out'
    write tcrun.ini '[suite llvm-testsuite]' "option = cmake=-DOWNED_ROOT=$PWD/owned"
    run 2 tcrun run llvm-testsuite=suite --cc gcc --opt O0 --dir External
    assert_matches '^PASS' <(verdict right)
    assert_equal "$(verdict wrong)" 'FAIL|verify|run/out, line 1: expected "6", got "5"'
    assert_equal "$(verdict silent)" 'FAIL|verify|it did not write run/out'
    assert_equal "$(verdict early)" 'FAIL|run|exited with status 1'
    assert_matches '^ERROR.*run/lost is missing' <(verdict blind)
    run 0 tcrun show last External/right
    assert_contains '(cd O0/External/run && ../right 2 <in >half)'
}

test_a_cmake_option_cannot_quietly_change_the_tests() {
    write tcrun.ini '[suite llvm-testsuite]' 'option = cmake=-D TEST_SUITE_SUBDIRS:STRING=SingleSource'
    run 2 tcrun run llvm-testsuite=builtin --cc gcc --opt O0
    assert_contains 'TEST_SUITE_SUBDIRS cannot go to CMake; use --dir'
    write other.cmake 'set(CMAKE_C_COMPILER clang CACHE FILEPATH "")'
    run 2 tcrun run llvm-testsuite=builtin --config /dev/null -C other.cmake
    assert_contains 'CMAKE_C_COMPILER cannot go to CMake; use --cc'
    run 2 tcrun run llvm-testsuite=builtin -C absent
    assert_contains '-C absent: there is no such file'
    run 2 tcrun run torture=builtin -DA=1
    assert_contains '--define would not be used'
}

test_the_cache_may_be_named_through_links_and_parents() {
    mkdir -p real/inner
    ln -s real link
    run 0 tcrun run llvm-testsuite=builtin --cc gcc --opt O0 --filter tally --cache-dir link/inner/../cache
}

test_cache_files_and_variables_choose_the_flags_and_the_history() {
    copy_sample suite
    write suite/SingleSource/UnitTests/status.c 'int main(void) { return __OPTIMIZE_SIZE__ + ADDED; }' \
        '#ifdef SMALL_PROBLEM_SIZE' '#error' '#endif'
    write suite/SingleSource/UnitTests/status.reference_output 'exit 3'
    local command=(tcrun run llvm-testsuite=suite -DCMAKE_C_COMPILER=gcc -DTEST_SUITE_SUBDIRS=SingleSource --filter status)
    run 0 "${command[@]}" -C cmake/caches/Small.cmake -DCMAKE_C_FLAGS=-DADDED=2
    command+=(-C Small -D CMAKE_C_FLAGS:STRING=-DADDED=1)
    run 1 "${command[@]}"
    run 1 tcrun run --failed
    assert_contains -DADDED=1
    run 1 tcrun triage status
    assert_contains 'try 2: the same failure'
    run 0 "${command[@]}" -DTEST_SUITE_RUN_BENCHMARKS=OFF
    assert_equal "$(query 'SELECT DISTINCT optset, cflags, verdict, run_ms > 0 FROM outcomes ORDER BY run_id')" \
        'cmake|-DCMAKE_C_FLAGS=-DADDED=2 -C cmake/caches/Small.cmake|PASS|1
cmake|-DCMAKE_C_FLAGS:STRING=-DADDED=1 -C cmake/caches/Small.cmake|FAIL|1
cmake|-DCMAKE_C_FLAGS:STRING=-DADDED=1 -DTEST_SUITE_RUN_BENCHMARKS=OFF -C cmake/caches/Small.cmake|PASS|'
}

test_a_changed_cache_file_is_read_again() {
    local command=(tcrun run llvm-testsuite=builtin --cc gcc -C own.cmake --filter status)
    write own.cmake "include($PWD/inner.cmake)"
    write inner.cmake ''
    run 0 "${command[@]}"
    write inner.cmake 'set(CMAKE_C_FLAGS_RELEASE -Datoi=abs CACHE STRING "")'
    run 1 "${command[@]}"
}

test_sizes_are_those_of_llvm_size_and_a_library_goes_through_each_back_end() {
    run 0 tcrun run llvm-testsuite=builtin --dir MicroBenchmarks --arch x86-32 --opt O3f,O2b,O2b_sz --llvm 14
    assert_equal "$(query 'SELECT verdict, count(*), count(iteration_ns) FROM outcomes GROUP BY 1')" 'PASS|6|4'
    run 0 tcrun show last MicroBenchmarks/reverse/reverse --json
    jq '.results[] | select(.optset == "O3f,O2b_sz")' "$STDOUT" >result.json
    jq -r .commands result.json >commands
    assert_matches 'tcrun-sz.*stopwatch\.bc' commands
    run 0 sh commands
    local program=O2b_sz/reverse/reverse
    assert_equal "$(jq -r '.other_metrics | to_entries[] | "\(.key) \(.value)"' result.json)" "size $(wc -c <$program)
$(llvm-size-14 --format=sysv $program | awk '/^\./ { print "size." $1, $2 }')
MicroBenchmarks 2"
}

# benchmarks ENTRY...: the sample's program prints these in place of its own report, and also reads no clock.
benchmarks() {
    local entries
    entries=$(IFS=, && echo "$*")
    write suite/MicroBenchmarks/libs/stopwatch/stopwatch.c '#include <stdio.h>' \
        "int stopwatch_run(void) { return puts(\"{\\\"benchmarks\\\": [${entries//\"/\\\"}]}\") < 0; }"
}

test_benchmarks_have_their_own_results_units_and_history() {
    copy_sample suite
    local command=(tcrun run llvm-testsuite=suite --cc gcc --opt O0 --dir MicroBenchmarks)
    local slow='{"name": "slow", "cpu_time": 1.5, "time_unit": "ms", "rate": NaN, "items": 7}'
    local rows='SELECT test, iteration_ns, text_bytes, other_metrics FROM outcomes WHERE run_id = 1 ORDER BY 1'
    benchmarks '{"name": "fast/8", "cpu_time": 2.25, "time_unit": "ns"}' "$slow"
    run 0 "${command[@]}"
    assert_equal "$(query "SELECT iteration_ns, run_ms, other_metrics ->> 'items' FROM outcomes WHERE test LIKE '% %' ORDER BY 1")" \
        $'2.25||\n1500000.0||7'
    run 0 tcrun export --format lit -o lit.json
    assert_equal "$(jq -c '.tests[].metrics | [.exec_time, .MicroBenchmarks, .compile_time > 0]' lit.json)" \
        $'[null,2,true]\n[2.25,null,false]\n[1.5,null,false]'
    run 0 tcrun import lit.json --db imported.db
    assert_equal "$(sqlite3 imported.db "${rows/other_metrics/other_metrics ->> \'size\'}")" \
        "$(query "${rows/other_metrics/other_metrics ->> \'size\'}")"
    run 0 tcrun merge .tcrun/results.db --db merged.db
    assert_equal "$(sqlite3 merged.db "$rows")" "$(query "$rows")"

    # The build comes from the cache, and the run never does.
    run 0 "${command[@]}"
    run 0 tcrun export --format lit -o lit.json
    assert_equal "$(jq -c '.tests[].metrics | [.exec_time, .compile_time]' lit.json)" $'[null,null]\n[2.25,null]\n[1.5,null]'

    benchmarks '{"name": "fast/8", "cpu_time": 9.25, "time_unit": "ns"}' "$slow"
    run 0 "${command[@]}"
    run 1 tcrun compare
    assert_matches 'fast/8.*2\.25 ns.*9\.25 ns' "$OUTPUT"
    run 0 tcrun prune --keep 1
    assert_equal "$(query 'SELECT count(other_metrics) FROM outcomes')" 3
}

test_benchmarks_that_go_wrong_are_caught() {
    copy_sample suite
    local command=(tcrun run llvm-testsuite=suite --cc gcc --opt O0 --dir MicroBenchmarks)
    benchmarks '{"name": "bad", "error_occurred": true, "error_message": "wrong sum"}' '{"name": "bad", "cpu_time": 1}' \
        '{"name": "shy", "skipped": true, "skip_message": "no AVX"}'
    run 1 "${command[@]}"
    assert_equal "$(verdict 'reverse bad')" 'FAIL|run|it reports an error: wrong sum'
    assert_equal "$(verdict 'reverse shy')" 'UNSUPPORTED||it skips itself: no AVX'
    benchmarks '{"name": '
    run 1 "${command[@]}"
    assert_matches '^FAIL\|verify\|its output is no report' <(verdict reverse)
    benchmarks '{"name": "good"}'
    sed -i s/stressed/stresses/ suite/MicroBenchmarks/reverse/reverse.c
    run 1 "${command[@]}"
    assert_matches '^FAIL\|verify\|reversed.txt, .*MD5' <(verdict reverse)
    assert_equal "$(verdict 'reverse good')" ''
    echo '#error broken' >suite/MicroBenchmarks/libs/stopwatch/main.c
    run 1 "${command[@]}"
    assert_matches '^FAIL\|compile\|in a library: main.c.*broken' <(verdict reverse)
    run 1 tcrun triage reverse
    assert_contains 'a library of the suite'
}

test_bitcode_is_a_source_and_a_shared_library_is_named() {
    copy_sample suite
    local home=suite/SingleSource/UnitTests
    clang-14 -c -emit-llvm $home/status.c -o $home/status.bc
    write $home/CMakeLists.txt 'set_source_files_properties(status.bc PROPERTIES LANGUAGE C)' \
        'sample_test(status SOURCES status.bc RUN 3 "%S/page%d")' 'add_library(common SHARED status.c)' \
        'sample_test(shapes SOURCES shapes.cpp)' 'target_link_libraries(shapes common)'
    run 0 tcrun run llvm-testsuite=suite --dir SingleSource/UnitTests --llvm 14
    assert_matches '^PASS' <(verdict status)
    assert_equal "$(verdict shapes)" 'UNSUPPORTED||it needs common, a target of the type SHARED_LIBRARY'
}

test_fortran_is_built_in_the_order_of_its_modules_and_judged() {
    copy_sample suite
    local command=(tcrun run llvm-testsuite=suite --cc gcc --opt O0 --dir Fortran -j2) checks=suite/Fortran/checks
    run 0 "${command[@]}"
    assert_equal "$(query 'SELECT verdict, count(*) FROM outcomes GROUP BY 1')" 'PASS|4'
    # A source that has not changed must still see the new module.
    sed -i 's/rectangle/oblong/' suite/Fortran/area/shapes.f90
    mv $checks/valid.f90 swapped && mv $checks/invalid.f90 $checks/valid.f90 && mv swapped $checks/invalid.f90
    write $checks/aborts.f90 'stop 2' end
    run 1 "${command[@]}"
    assert_matches '^FAIL\|compile\|.*rectangle' <(verdict area)
    assert_matches '^FAIL\|compile\|.*undeclared' <(verdict valid)
    assert_equal "$(verdict invalid)" 'FAIL|compile|it compiles, but should be refused'
    assert_equal "$(verdict aborts)" 'FAIL|run|it exited with 2, but should crash'

    write crashes '#!/bin/sh' 'case "$*" in *invalid.f90*) echo "internal compiler error" && exit 1 ;; esac' 'exec gfortran "$@"'
    chmod +x crashes
    run 1 "${command[@]}" --fc ./crashes --filter invalid
    assert_equal "$(verdict invalid)" 'FAIL|compile|internal compiler error'
}
