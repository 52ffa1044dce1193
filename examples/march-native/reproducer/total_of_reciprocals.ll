; Written by loopcorr triage --reproducer
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@readings = dso_local local_unnamed_addr global [4000 x i64] zeroinitializer, align 16

define dso_local double @total_of_reciprocals() local_unnamed_addr #0 {
  br label %1

1:
  %2 = phi i64 [ 0, %0 ], [ %22, %18 ]
  %3 = phi double [ 0.000000e+00, %0 ], [ %21, %18 ]
  %4 = icmp slt i64 %2, 4000
  br i1 %4, label %6, label %5

5:
  ret double %3

6:
  %7 = getelementptr inbounds [4000 x i64], ptr @readings, i64 0, i64 %2
  %8 = load i64, ptr %7, align 8, !tbaa !0
  %9 = srem i64 %8, 7
  %10 = icmp eq i64 %9, 3
  br i1 %10, label %11, label %14

11:
  %12 = icmp sgt i64 %8, 500
  %13 = select i1 %12, double 2.000000e+00, double 8.000000e+00
  br label %18

14:
  %15 = and i64 %8, 6
  %16 = icmp ne i64 %15, 0
  %17 = select i1 %16, double 4.000000e+00, double 1.600000e+01
  br label %18

18:
  %19 = phi double [ %13, %11 ], [ %17, %14 ]
  %20 = fdiv double 1.000000e+00, %19
  %21 = fadd double %3, %20
  %22 = add nsw i64 %2, 1
  br label %1, !llvm.loop !4
}

attributes #0 = { noinline nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }

!0 = !{!1, !1, i64 0}
!1 = !{!"long", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
