# shellcheck shell=bash
# Every operation on many types, against llc, bit for bit.
source "$HERE/translator.bash"

test_integers() { compare_operations integers; }
test_vectors() { compare_operations vectors; }
test_floats() { compare_operations floats; }
test_casts() { compare_operations casts; }
test_shuffles() { compare_operations shuffles; }
