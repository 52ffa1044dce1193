#!/usr/bin/env python3
"""Compiles each recipe's trial without and with the recipe, and demands that the code changes.

By default each recipe is tried once, in the first build below that it fits, and once more under
LTO if it is spelled differently there. --all tries it in every build, which takes minutes.
At the end, the recipes are listed that none of these builds can try.
"""

import argparse
import functools
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Iterator

from trials import TRIALS, Trial

COMPILERS = ["clang-22", "clang-19", "clang-16", "clang-14", "gcc"]
LINKERS = {"clang-16": "bfd", "clang-14": "gold"}  # the others link with lld

Change = dict[str, Any]  # as dump-recipes prints it


@dataclass(frozen=True)
class Build:
    compiler: str
    language: str = "c"
    lto: str = ""
    aarch64: bool = False
    openmp: bool = False
    claims: int = 0  # an older version, whose recipes this compiler must still obey

    @property
    def is_clang(self) -> bool:
        return "clang" in Path(self.compiler).name

    def __str__(self) -> str:
        words = [self.compiler, self.language, self.lto,
                 self.aarch64 and "aarch64", self.openmp and "openmp",
                 self.claims and f"as {self.claims}"]
        return " ".join(str(word) for word in words if word)


class Failure(Exception):
    pass


def run(command: list[str], text: str = "", folder: str | None = None) -> str:
    result = subprocess.run(command, input=text, text=True, capture_output=True, cwd=folder)
    if result.returncode or result.stderr:
        raise Failure(f"{' '.join(command)}\n{result.stderr}")
    return result.stdout


@functools.cache
def version_of(compiler: str) -> str:
    return run([compiler, "-dumpversion"]).strip()


def describe(build: Build) -> str:
    name = "clang version" if build.is_clang else "GNU C17"
    version = build.claims or version_of(build.compiler)
    return json.dumps({"producer": f"{name} {version} {build.lto}",
                       "fortran": build.language == "f95", "aarch64": build.aarch64,
                       "openmp": build.openmp})


def driver(build: Build) -> list[str]:
    if build.is_clang:
        return [build.compiler] + ["--target=aarch64-linux-gnu"] * build.aarch64
    return ["aarch64-linux-gnu-gcc" if build.aarch64 else build.compiler]


@functools.cache
def code_of(build: Build, trial: Trial, source: str, flags: str) -> str:
    """The disassembly. A warning is a failure, as that is how a pragma is refused."""
    command = driver(build) + ["-x", build.language, "kernel", *flags.split(), "-o", "out"]
    command += ["-ffree-form"] if build.language == "f95" else ["-Wunknown-pragmas"]
    if trial.callee:
        command += ["callee"]
    if not (build.lto or trial.is_program or trial.callee):
        command += ["-c"]
    elif not trial.is_program:
        command += ["-shared", "-fPIC", "-nostdlib"]
    elif build.language == "f95":
        command += ["-lgfortran"]
    if "-c" not in command and build.is_clang:
        command += [f"-fuse-ld={LINKERS.get(build.compiler, 'lld')}"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel").write_text(source + "\n")
        Path(folder, "callee").write_text(trial.callee + "\n")
        run(command, folder=folder)
        objdump = "aarch64-linux-gnu-objdump" if build.aarch64 else "objdump"
        return run([objdump, "-dr", "--no-show-raw-insn", "out"], folder=folder)


def source_of(build: Build, trial: Trial) -> str:
    kernel = trial.kernel if build.is_clang else trial.gcc_kernel or trial.kernel
    return kernel.fortran if build.language == "f95" else kernel.c


def attempt(build: Build, trial: Trial, change: Change, given: str) -> None:
    build = replace(build, claims=0)
    flags = " ".join([trial.flags, trial.clang if build.is_clang else trial.gcc,
                      trial.aarch64 if build.aarch64 else trial.x86, build.lto, given])
    source = source_of(build, trial)
    if build.openmp:
        flags += " -fopenmp"
        source = source.replace("@", "!$omp do\n@" if build.language == "f95"
                                else "#pragma omp for\n@")
    if change["pragma"] and "@" not in source:
        raise Failure("its kernel has no place for a pragma")
    pragma, more = ((change[part] or "").replace("{}", trial.argument)
                    for part in ("pragma", "flags"))
    shape = Trial(trial.kernel, is_program=trial.is_program, callee=trial.callee)
    before = code_of(build, shape, source.replace("@", "\n"), flags)
    after = code_of(build, shape, source.replace("@", pragma + "\n"), f"{flags} {more}")
    what = f"{pragma} {more}".strip()
    if before == after:
        raise Failure(f"{what} leaves the code as it is")
    for pattern, has, lacks in (trial.gains, after, before), (trial.loses, before, after):
        if pattern and not build.aarch64 and (
                not re.search(pattern, has) or re.search(pattern, lacks)):
            raise Failure(f"{what} does not make the difference of /{pattern}/")


def builds_of(compilers: list[str]) -> Iterator[Build]:
    """The plainest first."""
    for compiler in compilers:
        yield Build(compiler)
    for compiler in compilers:
        plain = Build(compiler)
        yield replace(plain, language="c++")
        yield replace(plain, openmp=True)
        if plain.is_clang or compiler == "gcc":
            yield replace(plain, aarch64=True)
        if plain.is_clang:
            yield replace(plain, lto="-flto=thin")
            yield replace(plain, lto="-flto")
        else:
            yield replace(plain, language="f95")
            yield replace(plain, lto="-flto")
            yield replace(plain, claims=8)


def applies(build: Build, trial: Trial, change: Change, plain: Change) -> bool:
    if not (change["flags"] or change["pragma"]) or not source_of(build, trial):
        return False
    if build.aarch64 and (trial.needs_host or trial.callee):
        return False
    return change != plain or not (build.openmp or build.claims)


def check_acceptance(build: Build, changes: dict[str, Change]) -> None:
    """One compile with all flags shows that this version knows each of them."""
    flags = [change["flags"].replace("{}", TRIALS[name].argument)
             for name, change in changes.items() if change["flags"]]
    options = dict(re.findall(r"-mllvm ([^ =]+)(\S*)", " ".join(flags)))  # each only once
    words = re.sub(r"-mllvm \S+", "", " ".join(flags)).split()
    words += [word for name, value in options.items() for word in ("-mllvm", name + value)]
    quiet = ["-w"] if build.is_clang else []  # about flags that override each other
    run(driver(build) + ["-x", build.language, *words, *quiet, "-S", "-o", "-", "/dev/null"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump_recipes")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--compiler", action="append", help="instead of the usual ones")
    parser.add_argument("--only", default="", help="a pattern for 'REQUEST build'")
    options = parser.parse_args()
    builds = list(builds_of(options.compiler or COMPILERS))
    lines = run([options.dump_recipes], "\n".join(map(describe, builds))).splitlines()
    spellings: dict[Build, dict[str, Change]] = dict(zip(builds, map(json.loads, lines)))
    requests = spellings[builds[0]]
    if requests.keys() != TRIALS.keys():
        print("each needs both a request and a trial:", *requests.keys() ^ TRIALS.keys())
        return 1

    tried: set[tuple[str, int, bool, str]] = set()
    count = failures = 0
    for build, changes in spellings.items():
        if build == Build(build.compiler):
            check_acceptance(build, changes)
        for name, trial in TRIALS.items():
            change = changes[name]
            key = (name, change["recipe"], build.is_clang, f"{change['flags']} {change['pragma']}")
            if (not applies(build, trial, change, spellings[Build(build.compiler)][name])
                    or not re.search(options.only, f"{name} {build}")
                    or (key in tried and not options.all)):
                continue
            tried.add(key)
            count += 1
            given = changes[trial.undoes]["flags"] if trial.undoes else ""
            try:
                attempt(build, trial, change, given)
            except Failure as failure:
                failures += 1
                print(f"{name} {build}: {failure}", flush=True)

    reached = {key[:2] for key in tried}
    for name, request in requests.items():
        for index, since in request["versions"]:
            if (name, index) not in reached and not options.only and not options.compiler:
                print(f"not tried: {name}, since version {since}")
    print(f"{count} trials, {failures} failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
