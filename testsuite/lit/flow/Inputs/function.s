# Mark where a function starts and ends.

.macro function name
  .type \name, @function
\name:
.endm

.macro end name
  .size \name, . - \name
.endm
