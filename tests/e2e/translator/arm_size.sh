# shellcheck shell=bash
# What makes ARM code short: that each transformation happens, and that sample/arm_size.c still computes the same.
source "$HERE/translator.bash"
use_target arm32

test_each_transformation_happens() {
    bitcode sample.bc "$HERE/sample/arm_size.c" -O2
    run 0 "${TRANSLATOR[@]}" -O2 -filetype=asm -o sample.s sample.bc
    count forward 'b sink' 1
    count forward 'push|bl ' 0
    count either 'bl ' 0
    count through 'blx' 0
    count through 'bx ip' 1
    count with_stack_arguments 'bl six' 1
    count with_local 'bl peek' 1
    count other_result_place 'bl halve' 1
    count fill 'movt' 1
    count fill 'mov r\d+, #7' 1
    count across_calls 'movt.*table' 1
    count scaled 'movt' 1
    count store_if 'b(eq|ne) ' 0
    count store_if 'str(eq|ne) ' 1
    count count_down 'subs' 1
    count fail_twice 'bl exit' 1
    count fail_twice 'udf' 0
    count with_local '(add|sub) sp' 0
    count choose 'cmp' 1
    count choose 'eor(lt|ge)' 1
    count blend 'movt' 1
    count scaled 'vmla' 1
    count scaled 'vmls' 1
}

test_the_results_are_those_of_llc() {
    local model
    for model in static pic; do
        use_target arm32 "$model"
        bitcode sample.bc "$HERE/sample/arm_size.c" -O2
        same_as_llc sample
    done
}

test_calls_stay_calls_where_the_front_end_says_so() {
    module sample 'declare void @g()' 'declare i32 @setjmp(i8*) returns_twice' \
        'define void @unmarked() { call void @g() ret void }' \
        'define void @disabled() "disable-tail-calls"="true" { tail call void @g() ret void }' \
        'define void @resumed() { %r = call i32 @setjmp(i8* null) tail call void @g() ret void }'
    run 0 "${TRANSLATOR[@]}" -O2 -filetype=asm -o sample.s sample.bc
    count unmarked 'bl g' 1
    count disabled 'bl g' 1
    count resumed 'bl g' 1
}
