sample_test(integrate SOURCES integrate.c COMPARE -r 0.0001)
target_link_libraries(integrate m)
sample_test(collatz SOURCES collatz.c HASH)
