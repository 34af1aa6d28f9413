; Updates that C's operators do not give, and a width that goes to libatomic.
@real = global double 1.5
@single = global float 8.0
@wide = global i128 36893488147419103231, align 16
@word = global i16 -6
@format = private constant [29 x i8] c"%g %g %g %llx %llx %d %d %d\0A\00"
declare i32 @printf([29 x i8]*, ...)

define i32 @main() {
  %1 = atomicrmw fadd double* @real, double 2.0 seq_cst
  %2 = load atomic double, double* @real seq_cst, align 8
  %3 = atomicrmw fsub float* @single, float 0.5 monotonic
  %4 = load atomic float, float* @single acquire, align 4
  %5 = fpext float %4 to double
  %6 = atomicrmw add i128* @wide, i128 1 seq_cst
  %7 = cmpxchg i128* @wide, i128 36893488147419103232, i128 55340232221128654853 seq_cst seq_cst
  %8 = load atomic i128, i128* @wide seq_cst, align 16
  %9 = lshr i128 %8, 64
  %high = trunc i128 %9 to i64
  %low = trunc i128 %8 to i64
  %10 = extractvalue { i128, i1 } %7, 1
  %swapped = zext i1 %10 to i32
  %11 = atomicrmw nand i16* @word, i16 12 seq_cst
  %12 = atomicrmw umin i16* @word, i16 300 seq_cst
  %13 = atomicrmw min i16* @word, i16 -2 seq_cst
  store atomic i16 %12, i16* @word release, align 2
  %14 = load atomic i16, i16* @word seq_cst, align 2
  %a = sext i16 %13 to i32
  %b = sext i16 %14 to i32
  call i32 ([29 x i8]*, ...) @printf([29 x i8]* @format, double %1, double %2, double %5, i64 %high, i64 %low, i32 %swapped, i32 %a, i32 %b)
  ret i32 0
}
