! Each array statement is a source loop of its own, though the compiler lets one test guard several.
! Where one statement takes several loops, none is the tail of another.
!
! DEFINE: %{check} = -g -c %s -o %t.o && loopcorr loops %t.o --cpu znver3 --json > %t.json && \
! DEFINE:   %assert-json 'all(.loops[]; .roles == ["main"])' %t.json && \
! DEFINE:   jq -r '[.source_loops[].source.line] | sort[] | "line \(.)"' %t.json \
! DEFINE:   | FileCheck --match-full-lines --implicit-check-not=line %s
! RUN: gfortran -O2 %{check}
! RUN: gfortran -O3 %{check}

subroutine relax(u, v, w, n, damped)
  integer :: n
  logical :: damped
  real(8) :: u(n), v(n), w(n), mean
  u = 0
  v = v * w ! CHECK: line [[# @LINE]]
  mean = sum(v) / n ! CHECK: line [[# @LINE]]
  if (damped) then
    w = w - mean ! CHECK: line [[# @LINE]]
  end if
end subroutine

subroutine constructs(u, v, n)
  integer :: n, i
  real :: u(n), v(n)
  where (u > 0) v = 1 / u ! CHECK: line [[# @LINE]]
  forall (i = 1:n) u(i) = u(i) + v(i) ! CHECK: line [[# @LINE]]
  where (v > 1) ! CHECK: line [[# @LINE]]
    u = u + 2
  elsewhere
    v = v * u
  end where
end subroutine

subroutine shared_lines(u, v, n, total)
  integer :: n
  real :: u(n), v(n), total
  total = sum(u) + product(v) ! CHECK: line [[# @LINE]]
  u = u * 3; v = v + u ! CHECK-COUNT-2: line [[# @LINE]]
end subroutine

subroutine with_header(u, v, n)
  integer :: n, i
  real :: u(n), v(n)
  do i = 1, n ! CHECK: line [[# @LINE]]
    u(i) = u(i) + v(i)
  end do
  v = v * u ! CHECK: line [[# @LINE]]
end subroutine
