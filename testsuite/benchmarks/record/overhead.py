#!/usr/bin/python3
"""Times a fixed amount of work with and without `record`, and prints what recording adds.

The time is CPU time, the recorder's own included, as if no core were free for it. The runs are
interleaved, and the best of each kind counts.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "steady.c"
MODES = ["", "--no-trip-counts", "--thorough"]


def cpu_seconds(command: list[str]) -> float:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"failed: {' '.join(command)}")
    return float(usage.ru_utime + usage.ru_stime)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loopcorr")
    parser.add_argument("command", nargs="*", help="after --; default: steady.c")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--modes", type=int, default=len(MODES), help="how many of them to time")
    options = parser.parse_args()
    os.environ["OMP_WAIT_POLICY"] = "passive"  # spinning would count as work
    with tempfile.TemporaryDirectory() as folder:
        work = options.command or [f"{folder}/steady"]
        if not options.command:
            subprocess.run(["clang-19", "-O2", "-fopenmp", SOURCE, "-o", *work], check=True)
        record = [options.loopcorr, "record", "--quiet", "--output", f"{folder}/profile"]
        modes = MODES[:options.modes]
        commands = [work, *([*record, *mode.split(), "--", *work] for mode in modes)]
        rounds = [[cpu_seconds(command) for command in commands] for _ in range(options.rounds)]
        fixed = min(cpu_seconds([*record, "--", "true"]) for _ in range(options.rounds))
    alone, *recorded = (min(times) for times in zip(*rounds))
    print(f"{'alone':18}{alone:6.2f} s")
    print(f"{'start and end':18}{100 * fixed / alone:+6.1f}%, which the rows below include")
    for mode, seconds in zip(modes, recorded):
        print(f"{mode or 'default':18}{100 * (seconds / alone - 1):+6.1f}%")


if __name__ == "__main__":
    main()
