; Two indirect jumps to the same blocks, with different phi inputs. clang always merges them into one.

@format = private constant [4 x i8] c"%d\0A\00"
@targets = global [2 x i8*] [i8* blockaddress(@jump, %left), i8* blockaddress(@jump, %right)]

declare i32 @printf([4 x i8]*, ...)

define void @jump(i1 %early, i32 %index) noinline {
  %slot = getelementptr [2 x i8*], [2 x i8*]* @targets, i32 0, i32 %index
  %target = load i8*, i8** %slot
  br i1 %early, label %first, label %second
first:
  indirectbr i8* %target, [label %left, label %right]
second:
  indirectbr i8* %target, [label %right, label %left]
left:
  %a = phi i32 [1, %first], [2, %second]
  call i32 ([4 x i8]*, ...) @printf([4 x i8]* @format, i32 %a)
  br label %right
right:
  %b = phi i32 [3, %first], [4, %second], [5, %left]
  call i32 ([4 x i8]*, ...) @printf([4 x i8]* @format, i32 %b)
  ret void
}

define i32 @main() {
  call void @jump(i1 true, i32 0)
  call void @jump(i1 true, i32 1)
  call void @jump(i1 false, i32 0)
  call void @jump(i1 false, i32 1)
  ret i32 0
}
