#!/usr/bin/python3
"""Triage builds against themselves and against relinked copies, and count the false alarms.

A copy has its objects in another order, or padding before them. An alarm is a run or a loop that
is called slower, or a gate that fails. The exit status is 1 if there is any.
"""

import argparse
import itertools
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SOURCES = ["main.c", "bytes.c", "samples.c", "tables.c"]
KINDS = ["itself", "reordered", "padded"]
COMMANDS = ["gcc -O2", "clang-19 -O2 -fuse-ld=lld", "gcc -O3 -fuse-ld=lld", "clang-19 -Os"]


def write_project(folder: Path, sources: list[str], padding: int) -> None:
    folder.mkdir()
    for name in [*SOURCES, "kernels.h"]:
        shutil.copy(HERE / name, folder)
    if padding:
        (folder / "padding.c").write_text(f'__asm__(".text\\n.zero {padding}");\n')
        sources = ["padding.c", *sources]
    (folder / "build.sh").write_text(f"$CC $CFLAGS {' '.join(sources)} -o program\n")


def arguments_for(kind: str, folder: Path, repeats: int, chance: random.Random) -> list[str]:
    if kind == "itself":
        return [*(str(HERE / name) for name in SOURCES), "--", str(repeats)]
    write_project(folder / "base", SOURCES, 0)
    if kind == "padded":
        write_project(folder / "new", SOURCES, chance.randrange(1, 256))
    else:
        orders = list(itertools.permutations(SOURCES))[1:]
        write_project(folder / "new", list(chance.choice(orders)), 0)
    return ["--base-dir", str(folder / "base"), "--new-dir", str(folder / "new"),
            "--build", "sh build.sh", "--run", f"./program {repeats}"]


def outcome_of(answer: dict[str, Any], status: int) -> str:
    if status or "slower" in [answer["measured_verdict"],
                              *(loop["verdict"] for loop in answer["loops"])]:
        return "ALARM"
    if answer["layouts"] and answer["layouts"]["obstacle"]:
        return "not relinked"
    if any(each["placement"] and each["placement"]["is_cause"]
           for each in [answer, *answer["loops"]]):
        return "placement only"
    return "quiet over layouts" if answer["layouts"] else "quiet as linked"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loopcorr")
    parser.add_argument("--count", type=int, default=100, help="of triages")
    parser.add_argument("--first", type=int, default=0, help="the number of the first triage")
    parser.add_argument("--repeats", type=int, default=3000, help="of each loop in a run")
    parser.add_argument("--threshold", default="5")
    parser.add_argument("--rounds", help="a fixed number, which is faster than triage's own rule")
    parser.add_argument("--keep", type=Path, help="keep the answers in this folder")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for number in range(options.first, options.first + options.count):
        kind, command = KINDS[number % len(KINDS)], COMMANDS[number % len(COMMANDS)]
        started = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(
                [options.loopcorr, "triage", "--base", command, "--new", command, "--json", "-q",
                 "--experiments", "0", "--fail-over", options.threshold,
                 "--threshold", options.threshold,
                 *(["--rounds", options.rounds] if options.rounds else []),
                 *arguments_for(kind, Path(folder), options.repeats, random.Random(number))],
                stdout=subprocess.PIPE, text=True, check=False)
        if done.returncode > 1:
            return 2
        if options.keep:
            (options.keep / f"{number}.json").write_text(done.stdout)
        answer = json.loads(done.stdout)
        outcome = outcome_of(answer, done.returncode)
        counts[outcome] += 1
        print(f"{number:3} {kind:10}{command:27}{answer['measured_ratio']:6.3f} "
              f"{answer['measured_verdict']:8}{time.monotonic() - started:5.1f} s  {outcome}",
              flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items())))
    return 1 if counts["ALARM"] else 0


if __name__ == "__main__":
    sys.exit(main())
