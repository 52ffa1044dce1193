# One line for each entry of a diff: function, line, verdict, causes, and any doubt.
.loops[]
| "\(.function):\(.source.line) \(.verdict) [\([.causes[].kind] | join(" "))]"
  + (if .judged_with then " with \(.judged_with.line)" else "" end)
  + (if .doubt then " \(.doubt)" else "" end)
