#!/usr/bin/python3
"""Times small loops on this x86-64 host, and scores loopcorr and llvm-mca on them."""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILDS = [
    "gcc -O2 -fno-tree-vectorize",
    "gcc -O3 -ffast-math -march=x86-64-v3",
    "clang-19 -O3",
    "clang-19 -O3 -ffast-math -march=x86-64-v3",
    "clang-22 -O2 -fno-vectorize -fno-slp-vectorize -march=native",
    "clang-22 -O3 -ffast-math -march=native",
]


@dataclass
class Loop:
    name: str
    measured: float
    loopcorr: float
    mca: float


def output(*command: object, stdin: str | None = None) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, input=stdin, check=True, text=True, stdout=subprocess.PIPE).stdout


def mca_cycles(library: Path, first: int, last: int, cpu: str) -> float:
    listing = output(
        "llvm-objdump-22", "-d", "--no-show-raw-insn", "--no-leading-addr",
        f"--start-address={first}", f"--stop-address={last + 1}", library,
    )
    body = "\n".join(re.findall(r"^\s+([a-z][^<#\n]*)", listing.partition(">:\n")[2], re.M))
    report = output("llvm-mca-22", f"-mcpu={cpu}", "-iterations=300", stdin=body + "\n")
    return int(re.findall(r"Total Cycles:\s+(\d+)", report)[0]) / 300


def time_build(source: Path, build: str, loopcorr: Path, cpu: str, folder: Path) -> Iterator[Loop]:
    """The loops that run straight through and time steadily."""
    library = folder / "kernels.so"
    output(*build.split(), "-g", "-fno-math-errno", "-shared", "-fPIC", source, "-o", library)
    result = json.loads(output(loopcorr, "loops", library, "--cpu", cpu, "--json"))
    by_range = {int(loop["ranges"][0][0], 16): loop for loop in result["loops"]}
    names = re.findall(r"^KERNEL\((\w+)", source.read_text(), re.M)
    for line in output(folder / "timer", library, *names).splitlines():
        name, first, last, cycles = line.split()
        loop = by_range.get(int(first, 16))
        if loop and len(set(loop["cycles_range"])) == 1:
            peer = mca_cycles(library, int(first, 16), int(last, 16), result["cpu"])
            yield Loop(f"{name} ({build})", float(cycles), loop["cycles"], peer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loopcorr", type=Path)
    parser.add_argument("--cpu", default="native", help="the model to score")
    parser.add_argument("--source", type=Path, default=HERE / "held_out.c", help="the kernels")
    options = parser.parse_args()
    loopcorr = options.loopcorr.resolve()
    loops: list[Loop] = []
    with tempfile.TemporaryDirectory() as folder:
        timer = Path(folder) / "timer"
        output("gcc", "-O2", "-D_GNU_SOURCE", "-mno-red-zone", HERE / "timer.c", "-o", timer, "-lm")
        print("measured  loopcorr  llvm-mca")
        for build in BUILDS:
            for loop in time_build(options.source, build, loopcorr, options.cpu, Path(folder)):
                print(f"{loop.measured:8.2f}  {loop.loopcorr:8.2f}  {loop.mca:8.2f}  {loop.name}")
                loops.append(loop)
    ours = statistics.mean(abs(loop.loopcorr / loop.measured - 1) for loop in loops)
    peer = statistics.mean(abs(loop.mca / loop.measured - 1) for loop in loops)
    print(f"mean error over {len(loops)} loops: loopcorr {ours:.1%}, llvm-mca {peer:.1%}")


if __name__ == "__main__":
    main()
