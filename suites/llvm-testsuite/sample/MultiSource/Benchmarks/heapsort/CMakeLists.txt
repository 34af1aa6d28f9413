add_custom_command(OUTPUT numbers.txt COMMAND seq 5000 -7 1 > numbers.txt)
add_custom_target(heapsort_input DEPENDS numbers.txt)
sample_test(heapsort SOURCES main.c heap.c RUN < numbers.txt)
add_dependencies(heapsort heapsort_input)
