"""Builds kernels, runs them under qemu-user, and holds loopcorr's answers against what ran.

The driver calls each kernel four times: at two trip counts on disjoint arrays, then at the same two
on overlapping arrays with stride 2. A loop that runs the bulk iterates more at the larger count, by
the difference over its factor. Any other loop that iterates is a peel or a tail, by when it ran.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

HERE = Path(__file__).resolve().parent
EXTRA_TRIPS = 1151 - 383
QEMU_X86 = ["qemu-x86_64", "-cpu", "max"]
QEMU_ARM = ["qemu-aarch64", "-cpu", "max,sve256=on", "-L", "/usr/aarch64-linux-gnu"]
Loop = dict[str, Any]


@dataclass
class Call:
    """How often one call of a kernel executed each block, in the order of first visits."""

    visits: Counter[int]

    def iterations(self, loop: Loop) -> int:
        return max((count for block, count in self.visits.items() if holds(loop, block)), default=0)

    def start(self, loop: Loop) -> int:
        return next(at for at, block in enumerate(self.visits) if holds(loop, block))


def holds(loop: Loop, address: int) -> bool:
    return any(int(start, 16) <= address < int(end, 16) for start, end in loop["ranges"])


def run(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, text=True, stdout=subprocess.PIPE).stdout


def marked_lines(source: Path) -> dict[str, int]:
    """Each kernel's loop is marked LOOP; one outside the kernel's body, LOOP and its name."""
    lines, kernel = {}, ""
    for number, text in enumerate(source.read_text().splitlines(), 1):
        if start := re.match(r"KERNEL\((\w+)", text):
            kernel = start[1]
        if mark := re.search(r"/\* LOOP (\w*)", text):
            lines["k_" + (mark[1] or kernel)] = number
    return lines


def execute(program: Path, kernels: list[str], is_arm: bool) -> list[Call]:
    symbols = re.findall(r"(\w+) (\w+) T (\w+)", run("llvm-nm", "--print-size", program))
    extents = {name: (int(start, 16), int(size, 16)) for start, size, name in symbols}
    traced = ",".join(f"{extents[name][0]:#x}+{extents[name][1]:#x}" for name in [*kernels, "mark"])
    log = program.with_suffix(".log")
    qemu = QEMU_ARM if is_arm else QEMU_X86
    run(*qemu, "-d", "exec,nochain", "-dfilter", traced, "-D", log, program)
    calls: list[Call] = []
    for address in re.findall(r"\[\w+/(\w+)/", log.read_text()):
        if int(address, 16) == extents["mark"][0]:
            calls.append(Call(Counter()))
        else:
            calls[-1].visits[int(address, 16)] += 1
    return calls


def observe(loop: Loop, others: list[Loop], calls: list[Call]) -> tuple[str, int | None] | None:
    """The role in which a loop first iterated, and its factor if it ran the bulk."""
    for role, (short, long) in ("main", calls[:2]), ("fallback", calls[2:]):
        growth = long.iterations(loop) - short.iterations(loop)
        if growth > 1:
            return role, round(EXTRA_TRIPS / growth)
    for short, long in calls[:2], calls[2:]:
        bulk = [other for other in others if long.iterations(other) - short.iterations(other) > 1]
        if bulk and long.iterations(loop) > 1:
            return "peel" if long.start(loop) < long.start(bulk[0]) else "tail", None
    return None


def verdicts(line: int, loops: list[Loop], calls: list[Call]) -> Iterator[str | None]:
    """For each loop that iterated, what is wrong, or None."""
    if not any(calls[1].iterations(loop) > calls[0].iterations(loop) for loop in loops):
        yield "no reported loop ran the bulk"
    for loop in loops:
        if not (seen := observe(loop, loops, calls)):
            continue
        role, factor = seen
        said = (loop["source"] or {}).get("line"), loop["roles"], loop["factor"]
        is_right = said[0] == line and role in said[1] and factor in (None, said[2])
        is_right &= ("main" in said[1]) == (role == "main")
        is_right &= "fallback" not in said[1] or role == "fallback"
        yield None if is_right else f"loop {loop['id']} is {said}, but ran as {line, role, factor}"


def main(source: Path, program: Path, compiler: list[str]) -> bool:
    lines = marked_lines(source)
    is_arm = "aarch64" in " ".join(compiler)
    run(*compiler, "-g", "-w", "-fopenmp-simd", "-fno-math-errno", "-fno-exceptions", "-c", source,
        "-o", f"{program}.o")
    run("aarch64-linux-gnu-gcc" if is_arm else "gcc", "-O1", "-no-pie", HERE / "driver.c",
        "-DKERNELS=" + " ".join(f"X({kernel})" for kernel in lines), f"{program}.o", "-o", program)
    calls = execute(program, list(lines), is_arm)
    cpu = "neoverse-v1" if is_arm else "znver3"
    reported = json.loads(run("loopcorr", "loops", program, "--cpu", cpu, "--json"))["loops"]

    results = []
    for at, (kernel, line) in enumerate(lines.items()):
        loops = [loop for loop in reported if loop["function"] == kernel and loop["innermost"]]
        own_calls = calls[4 * at:4 * at + 4]
        results += [(kernel, verdict) for verdict in verdicts(line, loops, own_calls)]
    wrong = [f"{kernel}: {verdict}" for kernel, verdict in results if verdict]
    print(*wrong, f"{len(results) - len(wrong)} of {len(results)} loops right", sep="\n")
    return not wrong


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
