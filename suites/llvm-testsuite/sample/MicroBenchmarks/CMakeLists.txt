add_library(stopwatch STATIC libs/stopwatch/stopwatch.c libs/stopwatch/main.c)
target_include_directories(stopwatch PUBLIC libs/stopwatch)
add_subdirectory(reverse)
