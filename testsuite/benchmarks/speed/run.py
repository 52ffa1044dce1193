#!/usr/bin/python3
"""Times loopcorr and its plugin beside other tools, and prints the ratios.

Needs Debian's python3.11-dbg and llvm-22. Each ratio is from several interleaved runs.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
PYTHON = Path("/usr/bin/python3.11")
LLVM = Path("/usr/lib/llvm-22/lib/libLLVM.so")
FLAGS = ["-O3", "-g", "-march=x86-64-v3"]
Command = list[object]


@dataclass(order=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def run_once(command: Command) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(
        [str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    wall = time.perf_counter() - start
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def take_turns(rounds: int, *commands: Command) -> list[list[Cost]]:
    return [[run_once(command) for command in commands] for _ in range(rounds)]


def race(rounds: int, *commands: Command) -> list[Cost]:
    runs = take_turns(rounds, *commands)
    return [min(run[at] for run in runs) for at in range(len(commands))]


def output(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, text=True, capture_output=True).stdout


def section_bytes(path: Path, pattern: str) -> int:
    rows = re.findall(r"^(\S+) +(\d+) ", output("size", "-A", path), re.M)
    return sum(int(size) for name, size in rows if re.fullmatch(pattern, name))


def show(what: str, figure: float, unit: str) -> None:
    print(f"{what:52} {figure:8.2f} {unit}", flush=True)


def show_record_size(what: str, module: Path) -> None:
    share = section_bytes(module, r"\.debug\.loopcorr") / section_bytes(module, r"\.debug_.*")
    show(what, 100 * share, "% of the debug info")


def against_objdump(loopcorr: Path, _: Path) -> None:
    count = len(json.loads(output(loopcorr, "loops", PYTHON, "--json"))["loops"])
    picks = [count * eighths // 8 for eighths in (1, 3, 5, 7)]
    objdump, loops, *explains = race(
        3,
        ["objdump", "-dl", PYTHON],
        [loopcorr, "loops", PYTHON, "--json"],
        *([loopcorr, "explain", f"{PYTHON}:{pick}"] for pick in picks),
    )
    show(f"loops --json, {count} loops", loops.wall / objdump.wall, "of objdump -dl")
    show("  its memory", loops.megabytes, "MB")
    slowest = max(cost.wall for cost in explains)
    show("explain, the slowest of four loops", slowest / objdump.wall, "of objdump -dl")


def against_mca(loopcorr: Path, folder: Path) -> None:
    for listing in sorted((ROOT / "testsuite/lit/model/Inputs").glob("znver?.s")):
        library, regions = folder / "loops.so", folder / "regions.s"
        output("clang-22", "-shared", "-nostdlib", listing, "-o", library)
        bodies = re.findall(r"^\w+:\n(1:\n.*?)\tretq", listing.read_text(), re.M | re.S)
        regions.write_text("".join(f"# LLVM-MCA-BEGIN\n{b}# LLVM-MCA-END\n" for b in bodies))
        mca, ours = race(
            5,
            ["llvm-mca-22", f"-mcpu={listing.stem}", "-iterations=300", "-all-views=false",
             "-summary-view", regions],
            [loopcorr, "loops", library, "--cpu", listing.stem, "--json"],
        )
        show(f"{len(bodies)} loops for {listing.stem}", mca.wall / ours.wall,
             "times faster than llvm-mca")


def plugin_cost(loopcorr: Path, folder: Path) -> None:
    units = [
        ("clang-19", "testsuite/lit/roles/Inputs/shapes.c"),
        ("clang-19", "correlator/model/simulation.c"),
        ("clang++-19", "testsuite/lit/roles/Inputs/abstractions.cpp"),
        ("clang++-19", "correlator/cpu/mc/mc.cpp"),
    ]
    result = folder / "unit.o"
    for compiler, unit in units:
        plain: Command = [compiler, *FLAGS, "-D_GNU_SOURCE", "-w",
                          f"-I{ROOT}/correlator", "-isystem/usr/lib/llvm-22/include",
                          "-c", ROOT / unit, "-o", result]
        # The effect is smaller than the spread of the best of a few runs.
        pairs = take_turns(31, plain, [*plain, f"-fplugin={loopcorr}.so"])
        wall = statistics.median(new.wall / base.wall for base, new in pairs)
        cpu = statistics.median(new.cpu / base.cpu for base, new in pairs)
        show(f"plugin on {Path(unit).name}", wall, "of the wall time")
        show("", cpu, "of the CPU time")
        show_record_size("", result)


def record_size(loopcorr: Path, folder: Path) -> None:
    flags = [*FLAGS, f"-fplugin={loopcorr}.so"]
    output("cmake", "-G", "Ninja", "-S", ROOT, "-B", folder / "self", "-DCMAKE_BUILD_TYPE=None",
           "-DCMAKE_C_COMPILER=clang-19", f"-DCMAKE_C_FLAGS={' '.join(flags)}",
           "-DBUILD_TESTING=OFF")
    output("ninja", "-C", folder / "self", "loopcorr")
    show_record_size("the record of loopcorr's own C code, linked", folder / "self/loopcorr")
    output("clang-19", *flags, "-c", ROOT / "examples/march-native/tariff.c",
           "-o", folder / "tariff.o")
    show_record_size("the record of tariff.c", folder / "tariff.o")


def function_of_loops(count: int, folder: Path) -> Path:
    source, library = folder / f"loops{count}.c", folder / f"loops{count}.so"
    loops = "".join(f"  for (long i = 0; i < n[{at}]; i++)\n    a[i] += b[i] * {at};\n"
                    for at in range(count))
    source.write_text(f"void huge(const long *n, double *a, const double *b) {{\n{loops}}}\n")
    output("gcc", "-O0", "-g", "-shared", source, "-o", library)
    return library


def show_growth(what: str, small: Cost, large: Cost, size_ratio: float) -> None:
    show(f"{what}, {size_ratio:.0f} times the size", large.cpu / small.cpu, "times the CPU time")
    show("", large.megabytes / small.megabytes, "times the memory")


def growth(loopcorr: Path, folder: Path) -> None:
    def loops(module: Path) -> Command:
        return [loopcorr, "loops", module, "--json"]

    few, many = race(3, *(loops(function_of_loops(count, folder)) for count in (1000, 10000)))
    show_growth("10,000 loops in a function against 1,000", few, many, 10)
    python, llvm = race(1, loops(PYTHON), loops(LLVM))
    code = section_bytes(LLVM, r"\.text") / section_bytes(PYTHON, r"\.text")
    show_growth("libLLVM against python3.11", python, llvm, code)


def main() -> None:
    parts = {"objdump": against_objdump, "mca": against_mca, "plugin": plugin_cost,
             "record": record_size, "growth": growth}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loopcorr", type=Path, default=ROOT / "build/loopcorr")
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only or parts:
            parts[name](options.loopcorr.resolve(), Path(folder))


if __name__ == "__main__":
    main()
