# The distinct source loops of `digest`, on one line.
[.loops[] | select(.function // "" | startswith("digest")) | .source
  | if . then "\(.file | split("/") | last):\(.line)" else "unknown" end]
| unique | join(" ")
