add_subdirectory(Applications/tally)
add_subdirectory(Benchmarks/heapsort)
