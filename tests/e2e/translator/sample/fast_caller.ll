@format = private constant [36 x i8] c"%g %d %d %d %lld %lld %g %g %llx  \0A\00"

declare fastcc double @mixed(i8 signext, i64, float, double, double, i32, i32, double)
declare fastcc { i32, i1, i16 } @three(i32, i16)
declare fastcc { i64, i64 } @too_many(i32, i64)
declare { double, float } @two_floats(float, double)
declare i128 @wide_result(i128)
declare i32 @printf([36 x i8]*, ...)

define i32 @main() {
  %mixed = call fastcc double @mixed(i8 signext -3, i64 5000000000, float 0.5, double 7.0, double 3.0, i32 900000000, i32 2, double 1.0e8)
  %three = call fastcc { i32, i1, i16 } @three(i32 6, i16 -2)
  %t0 = extractvalue { i32, i1, i16 } %three, 0
  %t1 = extractvalue { i32, i1, i16 } %three, 1
  %t2 = extractvalue { i32, i1, i16 } %three, 2
  %u1 = zext i1 %t1 to i32
  %u2 = sext i16 %t2 to i32
  %many = call fastcc { i64, i64 } @too_many(i32 -1, i64 -6000000000)
  %m0 = extractvalue { i64, i64 } %many, 0
  %m1 = extractvalue { i64, i64 } %many, 1
  %two = call { double, float } @two_floats(float 1.5, double 2.25)
  %f0 = extractvalue { double, float } %two, 0
  %f1 = extractvalue { double, float } %two, 1
  %g1 = fpext float %f1 to double
  %wide = call i128 @wide_result(i128 81985529216486895)
  %high = lshr i128 %wide, 64
  %w = trunc i128 %high to i64
  call i32 ([36 x i8]*, ...) @printf([36 x i8]* @format, double %mixed, i32 %t0, i32 %u1, i32 %u2, i64 %m0, i64 %m1, double %f0, double %g1, i64 %w)
  ret i32 0
}
