#!/usr/bin/python3
"""Triage each pair of builds in pairs.txt, and count the right and the confirmed causes.

A pair counts if the host bears its label out: a regression at 1.15 or more, a control within 8%.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from pairs import Pair, Program, output, read_pairs
from score import judge

RUN_SECONDS = 0.1
# The harness fits its calls to a time, and a triage needs the same work from both builds.
FIXED_CALLS = """
#undef TIME
#define TIME(kernel, ...) __typeof__(kernel) *volatile call = kernel; \\
  for (long left = atol(argv[1]); left; left--) call(__VA_ARGS__);
"""


def score(pair: Pair, folder: Path, loopcorr: str) -> list[str]:
    program = Program([pair], pair.commands, folder)
    (base_seconds,), (new_seconds,) = program.seconds
    ratio = new_seconds / base_seconds
    if not (abs(ratio - 1) < 0.08 if pair.causes == ["none"] else ratio >= 1.15):
        return ["not borne out"]
    source = folder / "fixed.c"
    source.write_text(program.source.replace("int main(", FIXED_CALLS + "int main("))
    base, new = (f"{command} -lm" for command in pair.commands)
    found = output(loopcorr, "triage", source, "--base", base, "--new", new, "--json",
                   "--", 1 + int(RUN_SECONDS / new_seconds))
    (folder / "triage.json").write_text(found)
    loops = json.loads(found)["loops"]
    answer = program.answer(0, loops)
    outcomes = [judge(pair, answer)]
    if outcomes == ["right"] and answer.causes and loops[0]["causes"][0]["confirmed"]:
        outcomes.append("confirmed")
    if loops[0]["workaround"]:
        outcomes.append("with a workaround")
    print(f"{pair.name:19}{pair.causes[0]:23}{ratio:6.2f}  {', '.join(outcomes)}: {answer.text}",
          flush=True)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loopcorr")
    parser.add_argument("--only", default="", help="a regular expression for the pairs' names")
    parser.add_argument("--keep", type=Path, help="keep builds, times and answers here")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        for pair in read_pairs(options.only):
            folder = (options.keep or Path(temporary)) / pair.name
            counts.update(score(pair, folder, options.loopcorr))
    print(", ".join(f"{count} {kind}" for kind, count in sorted(counts.items())))


if __name__ == "__main__":
    main()
