#!/usr/bin/python3
"""Times loopcorr and its plugin beside other tools, and prints the ratios.

Needs Debian's python3.11-dbg and llvm-22. The commands of a ratio take turns.
"""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
LLVM = Path("/usr/lib/llvm-22/lib/libLLVM.so")
FLAGS = ["-O3", "-g", "-march=x86-64-v3"]
Command = list[object]


@dataclass(order=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


@dataclass
class Setup:
    loopcorr: Path
    python: Path
    programs: list[Path]  # each a compile_commands.json
    folder: Path


def run_once(command: Command, folder: Path | None = None) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen([str(word) for word in command], cwd=folder,
                             stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    wall = time.perf_counter() - start
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run_without_children(command: Command, folder: Path) -> Cost:
    """The kernel adds the builds and runs that a command starts to its usage, but not in /proc."""
    start = time.perf_counter()
    child = subprocess.Popen([str(word) for word in command], cwd=folder,
                             stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    process = Path(f"/proc/{child.pid}")
    kilobytes = 0
    while not os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
        peak = re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())
        kilobytes = int(peak[1]) if peak else kilobytes
        time.sleep(0.01)
    user_ticks, system_ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
    if child.wait():
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    cpu = (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")
    return Cost(time.perf_counter() - start, cpu, kilobytes / 1024)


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
    print(f"{what:68} {figure:8.2f} {unit}", flush=True)


def show_record_size(what: str, module: Path) -> None:
    share = section_bytes(module, r"\.debug\.loopcorr") / section_bytes(module, r"\.debug_.*")
    show(what, 100 * share, "% of the debug info")


def against_objdump(setup: Setup) -> None:
    loopcorr, python = setup.loopcorr, setup.python
    count = len(json.loads(output(loopcorr, "loops", python, "--json"))["loops"])
    picks = [count * eighths // 8 for eighths in (1, 3, 5, 7)]
    objdump, loops, *explains = race(
        3,
        ["objdump", "-dl", python],
        [loopcorr, "loops", python, "--json"],
        *([loopcorr, "explain", f"{python}:{pick}"] for pick in picks),
    )
    show(f"loops --json, {count} loops", loops.wall / objdump.wall, "of objdump -dl")
    show("  its memory", loops.megabytes, "MB")
    slowest = max(cost.wall for cost in explains)
    show("explain, the slowest of four loops", slowest / objdump.wall, "of objdump -dl")


def diff_of_large_builds(setup: Setup) -> None:
    """python3.11d is the same source built for debugging, so nearly every function differs."""
    objdump, diff = race(1, ["objdump", "-dl", setup.python],
                         [setup.loopcorr, "diff", setup.python, f"{setup.python}d"])
    show("diff against python3.11d", diff.wall / objdump.wall, "of objdump -dl")
    show("  its memory", diff.megabytes, "MB")


def against_mca(setup: Setup) -> None:
    loopcorr, folder = setup.loopcorr, setup.folder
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


def plugin_on_units(setup: Setup) -> None:
    loopcorr, folder = setup.loopcorr, setup.folder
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
        pairs = take_turns(9, plain, [*plain, f"-fplugin={loopcorr}.so"])
        wall = statistics.median(new.wall / base.wall for base, new in pairs)
        cpu = statistics.median(new.cpu / base.cpu for base, new in pairs)
        show(f"plugin on {Path(unit).name}", wall, "of the wall time")
        show("", cpu, "of the CPU time")
        show_record_size("", result)


def plugin_on_programs(setup: Setup) -> None:
    for database in setup.programs:
        pairs = []
        for unit in json.loads(database.read_text()):
            words = unit.get("arguments") or shlex.split(unit["command"])
            plain: Command = [*words, "-o", setup.folder / "unit.o"]  # the last -o counts
            pairs.append([run_once(command, Path(unit["directory"]))
                          for command in (plain, [*plain, f"-fplugin={setup.loopcorr}.so"])])
        wall = sum(new.wall for _, new in pairs) / sum(base.wall for base, _ in pairs)
        cpu = sum(new.cpu for _, new in pairs) / sum(base.cpu for base, _ in pairs)
        show(f"plugin on the {len(pairs)} units of {database.parent.name}", wall,
             "of the wall time")
        show("", cpu, "of the CPU time")


def record_size(setup: Setup) -> None:
    loopcorr, folder = setup.loopcorr, setup.folder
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


def growth(setup: Setup) -> None:
    loopcorr, folder = setup.loopcorr, setup.folder

    def loops(module: Path) -> Command:
        return [loopcorr, "loops", module, "--json"]

    few, many = race(3, *(loops(function_of_loops(count, folder)) for count in (1000, 10000)))
    show_growth("10,000 loops in a function against 1,000", few, many, 10)
    python, llvm = race(1, loops(setup.python), loops(LLVM))
    code = section_bytes(LLVM, r"\.text") / section_bytes(setup.python, r"\.text")
    show_growth("libLLVM against python3.11", python, llvm, code)


def loops_with_leaves(count: int, leaf: str, trips: int) -> tuple[str, str]:
    """A function and a leaf for each loop, and their calls. A leaf returns `leaf` and a number."""
    functions = "".join(
        f"long leaf{at}(long x) {{ return {leaf} {at + 3}; }}\n"
        f"void loop{at}(long *a, int n) {{\n"
        f"  for (int i = 0; i < n; i++)\n    a[i] = leaf{at}(a[i] + i);\n}}\n"
        for at in range(count))
    return functions, "".join(f"  loop{at}(a, {trips});\n" for at in range(count))


def program_of_loops(count: int) -> str:
    """All the leaves call one more."""
    functions, calls = loops_with_leaves(count, "shared(x) STEP", 100000)
    return ("long a[100000];\nlong shared(long x) { return x & 0xFFFF; }\n"
            f"{functions}int main(void) {{\n{calls}}}\n")


def prepare_builds(loopcorr: Path, count: int, folder: Path) -> None:
    """Two builds that differ in every leaf, with their listings and profiles."""
    folder.mkdir()
    (folder / "program.c").write_text(program_of_loops(count))
    for name, step in ("base", "+"), ("new", "/"):
        run_once(["gcc", "-O0", "-g", f"-DSTEP={step}", "-S", "program.c", "-o", f"{name}.s"],
                 folder)
        run_once(["gcc", f"{name}.s", "-o", name], folder)
        run_once([loopcorr, "record", "-o", f"{name}.profile", "--", f"./{name}"], folder)


def growth_of_commands(setup: Setup) -> None:
    profiles = "--profile base.profile --profile new.profile"
    commands = [
        "scan program.c -- -DSTEP=+", "loops new", "loops new --json", "loops new.s",
        "explain new:loop7", "diff base new", "diff base new --json", "diff base new --sarif",
        "diff base new --html page.html", f"diff base new {profiles}", "report new.profile",
        "report new.profile --json", "report new.profile --sarif",
        "report new.profile --html page.html", "compare base.profile new.profile",
        "compare base.profile new.profile --html page.html",
    ]
    folders = {count: setup.folder / f"program{count}" for count in (500, 5000)}
    for count, folder in folders.items():
        prepare_builds(setup.loopcorr, count, folder)
    for command in commands:
        small, large = (run_once([setup.loopcorr, *command.split()], folder)
                        for folder in folders.values())
        show_growth(command.replace(profiles, "with profiles"), small, large, 10)


def program_with_hot_loop(count: int) -> str:
    """The other loops run briefly, and are not optimized, so that a build takes little time."""
    functions, calls = loops_with_leaves(count, "x +", 10)
    return ("#include <stdio.h>\nlong a[10];\nint m[512][512], sums[512];\n"
            "__attribute__((noinline)) void hot(void) {\n"
            "  for (int j = 0; j < 64; j++)\n    for (int i = 0; i < 512; i++)\n"
            "      m[i][j] += i;\n"
            "  for (int i = 0; i < 512; i++)\n    for (int j = 0; j < 512; j++)\n"
            "      sums[j] += m[i][j] % 7;\n}\n"
            f"#pragma clang optimize off\n{functions}int main(void) {{\n{calls}"
            "  for (int pass = 0; pass < 100; pass++)\n    hot();\n"
            '  printf("%ld %d\\n", a[9], sums[9]);\n}\n')


def show_own_growth(setup: Setup, command: str, *options: str) -> None:
    costs = []
    for count in 500, 5000:
        folder = setup.folder / f"{command}{count}"
        folder.mkdir()
        (folder / "program.c").write_text(program_with_hot_loop(count))
        costs.append(run_without_children([setup.loopcorr, command, "program.c", *options], folder))
    show_growth(command, costs[0], costs[1], 10)


def growth_of_triage(setup: Setup) -> None:
    base = "clang-19 -O2 -march=x86-64-v3"
    show_own_growth(setup, "triage", "--base", base, "--new", f"{base} -fno-vectorize",
                    "--rounds", "6")


def growth_of_tune(setup: Setup) -> None:
    show_own_growth(setup, "tune", "--cc", "clang-19 -O2", "--by-model", "--budget", "3600")


def main() -> None:
    parts = {"objdump": against_objdump, "diff": diff_of_large_builds, "mca": against_mca,
             "plugin": plugin_on_units, "programs": plugin_on_programs, "record": record_size,
             "growth": growth, "commands": growth_of_commands,
             "triage": growth_of_triage, "tune": growth_of_tune}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loopcorr", type=Path, default=ROOT / "build/loopcorr")
    parser.add_argument("--python", type=Path, default=Path("/usr/bin/python3.11"))
    parser.add_argument("--program", type=Path, action="append", default=[],
                        help="the compile_commands.json of a program that clang builds with -g")
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        setup = Setup(options.loopcorr.resolve(), options.python, options.program, Path(folder))
        for name in options.only or parts:
            parts[name](setup)


if __name__ == "__main__":
    main()
