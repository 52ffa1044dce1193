#!/usr/bin/python3
"""Build the kernels of pairs.txt with each of several compilers and flags, time them, and count how
diff's verdicts on all pairs of those builds agree with the times."""

import argparse
import collections
import itertools
import tempfile
from pathlib import Path

from pairs import Program, diff, read_pairs

COMMANDS = [
    "gcc -O2",
    "gcc -O3",
    "gcc -Os",
    "gcc -O3 -march=x86-64-v3",
    "clang-19 -O2",
    "clang-19 -O2 -march=x86-64-v3",
    "clang-22 -O3 -march=x86-64-v3",
    "clang-22 -O1",
]
VERDICTS = ("slower", "same", "faster", "unknown")
TRIP_COUNT = 2048


def band(ratio: float) -> str:
    if abs(ratio - 1) <= 0.05:
        return "within 5%"
    return "15% slower" if ratio >= 1.15 else "15% faster" if ratio <= 1 / 1.15 else "in between"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loopcorr")
    parser.add_argument("--keep", type=Path, help="keep builds and times here")
    options = parser.parse_args()
    pairs = [pair for pair in read_pairs("") if not pair.needs_run and "rows" not in pair.code]
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    with tempfile.TemporaryDirectory() as temporary:
        program = Program(pairs, COMMANDS, options.keep or Path(temporary))
        for base, new in itertools.combinations(range(len(COMMANDS)), 2):
            loops = diff(options.loopcorr, program.builds[base], program.builds[new],
                         "--trip-count", TRIP_COUNT)
            for at, pair in enumerate(pairs):
                ratio = program.seconds[new][at] / program.seconds[base][at]
                answer = program.answer(at, loops)
                counts[band(ratio), answer.verdict] += 1
                print(f"{pair.name:19}{base} {new} {ratio:6.2f}  {answer.text}")
    for name in sorted({name for name, _ in counts}):
        print(f"{name:12}" + ", ".join(f"{counts[name, kind]} {kind}" for kind in VERDICTS))


if __name__ == "__main__":
    main()
