#!/usr/bin/python3
"""Times whole entries to short loops on this x86-64 host, beside loopcorr's cost by trip count."""

import statistics
import tempfile
from pathlib import Path

from harness import Build, least_times, parse_options

KERNELS = ["dot", "sparse", "cubic", "triad"]
COMMANDS = ["clang-19 -O3 -ffast-math -march=x86-64-v3", "gcc -O3 -ffast-math -march=x86-64-v3"]
TRIP_COUNTS = [3, 7, 15, 16, 27, 64, 250]


def main() -> None:
    options = parse_options(__doc__)
    errors: dict[int, list[float]] = {count: [] for count in TRIP_COUNTS}
    print("cycles per entry, predicted/measured")
    print(f"{'':16}" + "".join(f"{count:12}" for count in TRIP_COUNTS))
    with tempfile.TemporaryDirectory() as folder:
        for number, command in enumerate(COMMANDS):
            build = Build(options.loopcorr, command, KERNELS[0], Path(folder, str(number)))
            for build.kernel in KERNELS:
                runners = [build.runner(count) for count in TRIP_COUNTS]
                cycle, *seconds = least_times([build.library.count_cycles, *runners])
                row = f"{build.kernel:7}{command.split()[0]:9}"
                for count, entry in zip(TRIP_COUNTS, seconds):
                    loop = build.explain(options.cpu, count)[0]
                    predicted = loop["cycles_per_source_iteration"] * count
                    errors[count].append(predicted / (entry / cycle) - 1)
                    row += f"{predicted:.1f}/{entry / cycle:.1f}".rjust(12)
                print(row)
    sizes = [[abs(error) for error in row] for row in errors.values()]
    for title, rows in ("mean |error|", sizes), ("mean error", list(errors.values())):
        print(f"{title:16}" + "".join(f"{statistics.mean(row):12.0%}" for row in rows))


if __name__ == "__main__":
    main()
