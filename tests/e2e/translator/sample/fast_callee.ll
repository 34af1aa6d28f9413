; The convention that the optimiser gives to static functions, and results that C cannot spell.

define fastcc double @mixed(i8 signext %a, i64 %b, float %c, double %d, double %e, i32 %f, i32 %g, double %h) {
  %1 = sext i8 %a to i64
  %2 = add i64 %1, %b
  %3 = sub i32 %f, %g
  %4 = sitofp i64 %2 to double
  %5 = sitofp i32 %3 to double
  %6 = fpext float %c to double
  %7 = fsub double %4, %5
  %8 = fmul double %7, %6
  %9 = fsub double %8, %d
  %10 = fdiv double %9, %e
  %11 = fsub double %10, %h
  ret double %11
}

define fastcc { i32, i1, i16 } @three(i32 %a, i16 %b) {
  %1 = trunc i32 %a to i1
  %2 = insertvalue { i32, i1, i16 } undef, i32 %a, 0
  %3 = insertvalue { i32, i1, i16 } %2, i1 %1, 1
  %4 = insertvalue { i32, i1, i16 } %3, i16 %b, 2
  ret { i32, i1, i16 } %4
}

define fastcc { i64, i64 } @too_many(i32 %a, i64 %b) {
  %1 = zext i32 %a to i64
  %2 = insertvalue { i64, i64 } undef, i64 %b, 0
  %3 = insertvalue { i64, i64 } %2, i64 %1, 1
  ret { i64, i64 } %3
}

define { double, float } @two_floats(float %a, double %b) {
  %1 = insertvalue { double, float } undef, double %b, 0
  %2 = insertvalue { double, float } %1, float %a, 1
  ret { double, float } %2
}

define i128 @wide_result(i128 %a) {
  %1 = shl i128 %a, 70
  ret i128 %1
}
