! Fortran's loops are found through DWARF alone.
!
! RUN: gfortran -O3 -g -march=haswell -c %s -o %t.o
! RUN: loopcorr explain %t.o:axpy --cpu znver3 --no-scan | FileCheck %s

subroutine axpy(n, a, x, y)
  integer :: n, i
  real(8) :: a, x(n), y(n)
  ! CHECK: the only copy of the loop at fortran.f90:[[# @LINE + 3]] in axpy_
  ! CHECK: main 4 = 4 wide
  ! CHECK: a straight-line tail of up to 3 iterations
  do i = 1, n
    y(i) = y(i) + a * x(i)
  end do
end subroutine
