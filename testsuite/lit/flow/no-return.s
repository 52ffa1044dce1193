# In each `after_` function, a call is followed by code that jumps back before it. That makes a loop
# only if the call returns.
#
# DEFINE: %{check} = -I %S/Inputs %s -o %t && %tools/dump-flow %t | FileCheck %s --match-full-lines
# RUN: gcc -c %{check}
# RUN: gcc -shared -nostdlib %{check}

.include "function.s"

.macro after name, call:vararg
function after_\name
  test %edi, %edi
  jz 2f
1:
  test %esi, %esi
  jz 3f
  \call
2:
  inc %esi
  jmp 1b
3:
  ret
end after_\name
.endm

# CHECK: after_puts: loops []
after puts, call puts@PLT
# CHECK-NEXT: after_abort:
after abort, call abort@PLT
# CHECK-NEXT: after_slot:
after slot, call *exit@GOTPCREL(%rip)
# CHECK-NEXT: after_throw:
after throw, call _ZSt20__throw_length_errorPKc@PLT

# CHECK-NEXT: after_own:
# CHECK-NEXT: complain: never-returns
# CHECK-NEXT: die: never-returns
after own, call complain
function complain
  call puts@PLT
  call die
  ret
end complain
function die
  test %edi, %edi
  jz complain
  jmp abort@PLT
end die

# Recursion returns if any of it does. A conditional tail call is a way out.
# CHECK-NEXT: after_recursive: loops []
# CHECK-NEXT: even:
# CHECK-NEXT: odd:
after recursive, call even
function even
  call odd
  ret
end even
function odd
  dec %edi
  jz puts@PLT
  call even
  ud2
end odd

# Only the first is the library's.
# CHECK-NEXT: after_longjmp:
# CHECK-NEXT: __longjmp: jumps 0 never-returns
# CHECK-NEXT: after_err: loops []
# CHECK-NEXT: err:
after longjmp, call __longjmp
function __longjmp
  jmp *%rdx
end __longjmp
after err, call err
function err
  ret
end err

# A call that ends a function shows that an unknown callee never returns...
# CHECK-NEXT: ends_in_panic: never-returns
# CHECK-NEXT: after_panic:
function ends_in_panic
  call panic@PLT
  nop
end ends_in_panic
after panic, call panic@PLT

# ...unless another call of it is known to, as `complain` shows for puts.
# CHECK-NEXT: ends_in_puts: never-returns
function ends_in_puts
  call puts@PLT
end ends_in_puts
