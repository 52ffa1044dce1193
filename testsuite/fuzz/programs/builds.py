"""Draws two ways to build a program for one architecture, and the CPUs to model them on."""

import random
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Target:
    gcc: str
    triple: str
    machines: list[str]
    cpus: list[str]  # that run the code for all of those
    older_cpus: list[str]


X86_64 = Target(
    "gcc", "x86_64-linux-gnu",
    ["-march=x86-64", "-march=x86-64-v2", "-march=x86-64-v3", "-march=znver3", "-march=haswell",
     "-march=x86-64-v4", "-march=icelake-server -mprefer-vector-width=512"],
    ["znver4", "znver5", "icelake-server", "sapphirerapids"],
    ["znver3", "znver3", "skylake-avx512", "haswell", "znver2", "tremont"])
AARCH64 = Target(
    "aarch64-linux-gnu-gcc", "aarch64-linux-gnu",
    ["-march=armv8-a", "-mcpu=neoverse-n1", "-mcpu=neoverse-v1", "-march=armv8.5-a+sve2",
     "-march=armv8.2-a+sve -msve-vector-bits=256"],
    ["neoverse-v2", "neoverse-v2", "neoverse-n2"],
    ["neoverse-v1", "neoverse-v1", "neoverse-n1", "cortex-a72", "a64fx"])

LEVELS = ["-O0", "-O1", "-Os", "-O2", "-O2", "-O3", "-O3", "-O3 -ffast-math", "-O3 -ffast-math"]
EXTRAS = ["-funroll-loops", "-fno-unroll-loops", "-fno-tree-vectorize", "-fno-math-errno",
          "-fno-inline", "-fno-strict-aliasing", "-fopenmp-simd", "-ffunction-sections", "-fno-plt",
          "-fstack-protector-all", "-fno-omit-frame-pointer", "-gdwarf-4", "-fwrapv"]
FORMS = ["-c", "-shared -fPIC", "-pie -fPIE", "-no-pie -fno-pic"]


@dataclass(frozen=True)
class Plan:
    commands: dict[str, list[str]]  # by the file that each makes
    cpus: list[str]


def draw_command(draw: random.Random, target: Target, plugin: Path) -> list[str]:
    compiler = draw.choice(["clang-14", "clang-19", "clang-22", target.gcc, target.gcc])
    flags = [draw.choice(LEVELS), draw.choice(target.machines), "-g", "-w",
             *draw.sample(EXTRAS, draw.randrange(3)), draw.choice(FORMS)]
    command = [compiler, *" ".join(flags).split()]
    if compiler != target.gcc:
        command.append(f"--target={target.triple}")
        if draw.random() < 0.6:
            return [*command, f"-fplugin={plugin}"]
    # GCC's remarks are megabytes, and would take most of the time.
    has_remarks = draw.random() < (0.1 if compiler == target.gcc else 0.5)
    return command + ["-fsave-optimization-record"] * has_remarks


def draw_plan(seed: int, source: str, plugin: Path) -> Plan:
    draw = random.Random(seed)
    target = draw.choice([X86_64, X86_64, AARCH64])
    commands = {output: [*draw_command(draw, target, plugin), source, "-o", output, "-lm"]
                for output in ("base", "new")}
    return Plan(commands, [*draw.sample(target.cpus, 2), draw.choice(target.older_cpus)])
