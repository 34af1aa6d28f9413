sample_test(status SOURCES status.c RUN 3 "%S/page%d")
sample_test(shapes SOURCES shapes.cpp)
