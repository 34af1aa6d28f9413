# shellcheck shell=bash
# Calls that become jumps on x86-64 and ARM, and those that must not.
source "$HERE/translator.bash"

test_a_long_chain_of_calls_needs_no_stack() {
    local choice
    for choice in 'x8664 static' 'x8664 pic' 'arm32 static'; do
        # shellcheck disable=SC2086 # a target and a model
        use_target $choice
        bitcode sample.bc "$HERE/sample/tail_calls.c" -O2
        object O2 sample
        execute printed sample.O2.o
        assert_equal "$choice: $(<printed)" "$choice: 30000000 3.5 42 28 7 9 1.25"
    done
}

test_a_call_stays_where_the_callee_needs_the_frame() {
    use_target x8664
    bitcode sample.bc "$HERE/sample/tail_calls.c" -O2
    run 0 "${TRANSLATOR[@]}" -O2 -filetype=asm -o sample.s sample.bc
    count ping 'call' 0
    count pong 'call' 1
    count pong 'jmp \*' 1
    count to_variadic 'call' 0
    count with_stack_arguments 'call seven' 1
    count with_local 'call peek' 1
    count with_list 'call first_listed' 1
    count dropped 'call extended' 1
}
