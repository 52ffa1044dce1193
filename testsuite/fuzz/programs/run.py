#!/usr/bin/python3
"""Builds generated programs, and checks what loops, explain and diff make of them.

A seed stands for a program, two builds of it and the options. The folder of a seed that fails is
kept, and the commands that repeat the failure in it are printed.
"""

import argparse
import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any

import properties
from builds import draw_plan
from generator import KERNELS, generate

ROOT = Path(__file__).resolve().parents[3]
SOURCE = "program.c"
TRIP_COUNTS = ["", "", "--trip-count 1", "--trip-count 7", "--trip-count 100"]
TIMEOUT_SECONDS = 120
MAX_COMPLAINTS = 12


class CommandFailed(Exception):
    pass


@dataclass
class Trial:
    loopcorr: Path
    folder: Path
    schema: properties.Schema
    commands: list[str] = field(default_factory=list)
    complaints: list[str] = field(default_factory=list)

    def expect(self, subject: str, complaints: Iterable[str]) -> None:
        self.complaints += [f"{subject}: {text}" for text in islice(complaints, MAX_COMPLAINTS)]

    def execute(self, command: list[str], output: str) -> str:
        self.commands.append(f"{shlex.join(command)} > {output}")
        with open(self.folder / output, "w") as file:
            try:
                result = subprocess.run(command, cwd=self.folder, stdout=file, errors="replace",
                                        stderr=subprocess.PIPE, timeout=TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                raise CommandFailed(f"{output}: no end after {TIMEOUT_SECONDS} s") from None
        if result.returncode:
            raise CommandFailed(f"{output}: exit status {result.returncode}\n{result.stderr}")
        return (self.folder / output).read_text(errors="replace")

    def text(self, output: str, arguments: str) -> str:
        text = self.execute([str(self.loopcorr), *arguments.split()], output)
        self.expect(output, properties.text_is_clean(text))
        return text

    def json(self, output: str, arguments: str) -> Any:
        return json.loads(self.text(output, f"{arguments} --json"))


def try_listings(trial: Trial, options: list[str]) -> None:
    trial.text("loops.txt", f"loops new {options[1]}")
    trial.text("explain.txt", f"explain base:{KERNELS} --verbose {options[2]}")
    saved = trial.json("saved.json", f"loops base {options[0]}")
    explained = trial.json("explain.json", f"explain new:{KERNELS} {options[0]}")
    trial.expect("saved.json", properties.cycles_are_sound(saved))
    trial.expect("explain.json", properties.cycles_are_sound(explained))
    trial.expect("JSON of loops", trial.schema.accepts("loops", [saved, explained]))


def try_diffs(trial: Trial, options: list[str], style: str) -> None:
    trial.text("diff.txt", f"diff base new {style} {options[1]}")
    itself = trial.json("itself.json", f"diff new new --all {options[2]}")
    saved_itself = trial.json("saved-itself.json", f"diff saved.json base --all {options[0]}")
    diff = trial.json("diff.json", f"diff base new {options[0]}")
    swapped = trial.json("swapped.json", f"diff new base {options[0]}")
    from_saved = trial.json("from-saved.json", f"diff saved.json new {options[0]}")
    trial.expect("itself.json", properties.nothing_changed(itself))
    trial.expect("saved-itself.json", properties.nothing_changed(saved_itself))
    trial.expect("diff.json, swapped.json", properties.verdicts_agree(diff, swapped, True))
    trial.expect("diff.json, from-saved.json", properties.saved_agrees(diff, from_saved))
    trial.expect("JSON of diff",
                 trial.schema.accepts("diff", [itself, saved_itself, diff, swapped, from_saved]))


def try_seed(trial: Trial, seed: int, settings: argparse.Namespace) -> None:
    (trial.folder / SOURCE).write_text(generate(seed, settings.kernels))
    plan = draw_plan(seed, SOURCE, trial.loopcorr.with_name("loopcorr.so"))
    for command in plan.commands.values():
        trial.execute(command, "build.txt")
    draw = random.Random(seed)
    options = [f"--cpu {cpu} {draw.choice(TRIP_COUNTS)}" for cpu in plan.cpus]
    try_listings(trial, options)
    try_diffs(trial, options, draw.choice(["--all", "--markdown"]))


def passes(seed: int, settings: argparse.Namespace, schema: properties.Schema) -> bool:
    folder = settings.folder.resolve() / str(seed)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    trial = Trial(settings.loopcorr.absolute(), folder, schema)
    try:
        try_seed(trial, seed, settings)
    except CommandFailed as failure:
        trial.complaints.append(str(failure))
    if not trial.complaints:
        shutil.rmtree(folder)
        return True
    print(f"seed {seed} fails", *trial.complaints, "to repeat it:", sep="\n  ")
    print(f"    cd {shlex.quote(str(folder))}", *trial.commands, sep="\n    ", flush=True)
    return False


def parse_settings() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, help="by default all, from --first on")
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--seconds", type=float, default=float("inf"),
                        help="start no seed after this time")
    parser.add_argument("--kernels", type=int, default=12, help="in each program")
    parser.add_argument("--loopcorr", type=Path, default=ROOT / "build/address/loopcorr",
                        help="with loopcorr.so beside it")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/programs")
    return parser.parse_args()


def main() -> int:
    settings, schema = parse_settings(), properties.Schema()
    os.environ.setdefault("UBSAN_OPTIONS", "print_stacktrace=1")
    deadline = time.monotonic() + settings.seconds
    results = []
    for seed in settings.seeds or count(settings.first):
        results.append(passes(seed, settings, schema))
        if time.monotonic() > deadline:
            break
    print(f"programs: {results.count(False)} of {len(results)} seeds fail; the last was {seed}")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
