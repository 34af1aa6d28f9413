add_executable(reverse reverse.c)
target_link_libraries(reverse stopwatch)
add_custom_command(TARGET reverse POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND} -E create_symlink
                   ${CMAKE_CURRENT_SOURCE_DIR}/reverse.reference_output reverse.reference_output)
file(GENERATE OUTPUT reverse.test CONTENT "RUN: cd %S ; %S/reverse
VERIFY: %b/HashProgramOutput.sh %S/reversed.txt
VERIFY: %b/fpcmp %S/reverse.reference_output %S/reversed.txt
")
