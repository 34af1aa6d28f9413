sample_test(tally SOURCES main.c tally.c RUN lists/ignored.txt < text.txt DATA lists text.txt)
target_compile_definitions(tally PRIVATE "LABEL=\"words that count\"")
target_include_directories(tally PRIVATE include)
