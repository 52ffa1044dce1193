#!/usr/bin/python3
"""Time the loops of real programs, and set the verdicts of diff, with no profile, beside that.

Each PROGRAM is a folder with several builds of one program, made with -g, and a file program.json:

    {"run": "\\"$PROGRAM\\" input.dat", "pairs": [["gcc.O2", "clang.O2"], ["gcc.O2", "gcc.O3"]]}

A run should take about half a second. Profiles stay in the folder, so a second call
scores another loopcorr without a clock.
"""

import argparse
import collections
import json
import subprocess
from pathlib import Path

from truth import Entry, Program, TimedLoop

CHANGED, LEVEL = 1.15, 1.05
OUTCOMES = ("right", "unknown", "missed", "wrong direction", "false alarm")


def band_of(loop: TimedLoop) -> str:
    size = max(loop.ratio, 1 / loop.ratio)
    if size <= LEVEL:
        return "level"
    if loop.only_moved:
        return "only moved"
    return "changed" if size >= CHANGED else "in between"


def outcome_of(loop: TimedLoop, verdict: str) -> str:
    if verdict == "unknown":
        return "unknown"
    if verdict == "same":
        return "missed" if max(loop.ratio, 1 / loop.ratio) >= CHANGED else "right"
    if band_of(loop) == "level":
        return "false alarm"
    return "right" if (verdict == "slower") == (loop.ratio > 1) else "wrong direction"


def diff(loopcorr: str, builds: list[Path]) -> list[Entry]:
    done = subprocess.run([loopcorr, "diff", *builds, "--json"], check=True, stdout=subprocess.PIPE)
    return list(json.loads(done.stdout)["loops"])


def describe(entry: Entry) -> str:
    source = entry["source"]
    place = f"{Path(source['file']).name}:{source['line']}"
    return f"{place}\t{entry['verdict']} {entry['ratio']}\t{entry['doubt'] or ''}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("loopcorr")
    parser.add_argument("programs", nargs="+", type=Path, metavar="PROGRAM")
    parser.add_argument("--record-only", action="store_true", help="do the timed part alone")
    options = parser.parse_args()
    programs = [Program(folder) for folder in options.programs]
    for program in programs:
        program.record(options.loopcorr)
    if options.record_only:
        return
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    for program in programs:
        for pair in program.pairs:
            entries = diff(options.loopcorr, [program.folder / build for build in pair])
            for loop in program.timed_loops(pair, entries):
                band = "same code" if loop.has_same_code else band_of(loop)
                outcome = outcome_of(loop, loop.entry["verdict"])
                counts[band, outcome] += 1
                print(band, outcome, program.folder.name, *pair, f"{loop.ratio:.2f}",
                      describe(loop.entry), sep="\t")
    for band in ("changed", "in between", "level", "only moved", "same code"):
        total = sum(counts[band, outcome] for outcome in OUTCOMES)
        shares = [f"{counts[band, outcome]} {outcome} ({counts[band, outcome] / total:.1%})"
                  for outcome in OUTCOMES if counts[band, outcome]]
        print(f"{total} {band}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
