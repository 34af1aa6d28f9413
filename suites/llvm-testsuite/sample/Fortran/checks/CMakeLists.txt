# compile_test(NAME [%b/not]): a script saves what a failing compiler prints, and the test compares that with nothing.
function(compile_test name)
  add_custom_command(OUTPUT ${name}.out COMMAND ${CMAKE_COMMAND}
                     -DCMD="${CMAKE_Fortran_COMPILER};-c;${CMAKE_CURRENT_SOURCE_DIR}/${name}.f90"
                     -DALWAYS_SAVE_DIAGS=OFF -DOUTPUT_FILE=${name}.out
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/compile-save-diags.cmake)
  add_custom_target(${name} ALL DEPENDS ${name}.out)
  file(GENERATE OUTPUT ${name}.test
       CONTENT "RUN: %S/dummy\nVERIFY: ${ARGN} diff %S/compile-empty.reference.out %S/${name}.out\n")
endfunction()

file(TOUCH ${CMAKE_CURRENT_BINARY_DIR}/compile-empty.reference.out)
add_executable(dummy valid.f90)
compile_test(valid)
compile_test(invalid %b/not)

add_executable(aborts aborts.f90)
file(GENERATE OUTPUT aborts.test CONTENT "PREPARE: rm -f %S/fort.*\nRUN: cd %S ; %b/not --crash %S/aborts\n")
