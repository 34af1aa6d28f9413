add_subdirectory(Benchmarks)
add_subdirectory(UnitTests)
