"""What each loop of a program takes in two builds: the samples that fall at its addresses."""

import collections
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FREQUENCY = 5000
MIN_SAMPLES = 100
MAX_SPREAD = 1.1  # between the two runs of a build
RUNS = range(2)
SIDES = ("base", "new")

Entry = dict[str, Any]  # of a diff's loops
Samples = collections.Counter[int]  # by address


@dataclass
class TimedLoop:
    entry: Entry
    samples: list[int]
    outer_samples: list[int]

    @property
    def ratio(self) -> float:
        return self.samples[1] / self.samples[0]

    @property
    def only_moved(self) -> bool:
        """The samples of a missed branch or a slow load may land in the loop around."""
        lost = self.samples[1] - self.samples[0]
        return lost * (lost + 2 * (self.outer_samples[1] - self.outer_samples[0])) < 0

    @property
    def has_same_code(self) -> bool:
        base, new = (sorted(text.split()[0] for text in self.entry[side]["hot_path"])
                     for side in SIDES)
        return base == new


def addresses_of(parts: list[Entry]) -> set[int]:
    return {address for part in parts for start, end in part.get("ranges", [])
            for address in range(int(start, 16), int(end, 16))}


def ids_of(entry: Entry) -> set[tuple[str, int]]:
    return {(side, number) for side in SIDES if entry[side] for number in entry[side]["loop_ids"]}


def group_of(entry: Entry, entries: list[Entry]) -> list[Entry]:
    """Those that are judged with it, and those that share an instance with it, as when only one
    side inlined its function in several places."""
    own = ids_of(entry)
    return [other for other in entries if other is entry or own & ids_of(other) or
            (other["judged_with"] == entry["source"] and other["function"] == entry["function"])]


def addresses_on(side: str, group: list[Entry], entries: list[Entry]) -> tuple[set[int], set[int]]:
    """Of the group's loops, and of the own code of the loop around them. Both are empty if other
    loops lie inside."""
    members = [member[side] for member in group if member[side]]
    own = {loop["id"]: loop for member in members for loop in member["loops"]}
    others = [loop for other in entries if other[side] for loop in other[side]["loops"]
              if loop["id"] not in own]
    if any(loop["parent"] in own for loop in others):
        return set(), set()
    remainders = [remainder for member in members for remainder in member["remainders"]]
    inside = addresses_of([*own.values(), *remainders])
    parents = {loop["parent"] for loop in own.values()}
    around = addresses_of([loop for loop in others if loop["id"] in parents])
    siblings = addresses_of([loop for loop in others if loop["parent"] in parents])
    return inside, around - siblings - inside


class Program:
    """A folder with builds of one program, and a file program.json that describes them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        description = json.loads((folder / "program.json").read_text())
        self.command: str = description["run"]
        self.pairs: list[list[str]] = description["pairs"]

    def profile(self, build: str, run: int) -> Path:
        return self.folder / f"{build}.{run}.profile"

    def record(self, loopcorr: str) -> None:
        """Runs the builds in turn, on one CPU. Profiles that are there are kept."""
        cpu = str(max(os.sched_getaffinity(0)))
        for run in RUNS:
            for build in sorted({build for pair in self.pairs for build in pair}):
                if self.profile(build, run).exists():
                    continue
                subprocess.run([loopcorr, "record", "-q", "--no-trip-counts", f"-F{FREQUENCY}",
                                "-o", str(self.profile(build, run)), "--",
                                "taskset", "-c", cpu, "sh", "-c", self.command],
                               env={**os.environ, "PROGRAM": str(self.folder / build)}, check=False,
                               stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)

    def samples(self, build: str, run: int) -> Samples:
        profile = json.loads(self.profile(build, run).read_text())
        samples: Samples = collections.Counter()
        for thread in profile["threads"]:
            for module, address, count in thread["samples"]:
                if profile["modules"][module]["path"] == str(self.folder / build):
                    samples[address] += count
        return samples

    def timed_loops(self, builds: list[str], entries: list[Entry]) -> list[TimedLoop]:
        """The innermost loops that ran long enough, and alike in both runs. Those that make calls
        are left out, as the samples in a callee do not say who called it."""
        samples = [[self.samples(build, run) for run in RUNS] for build in builds]
        loops = []
        seen: set[tuple[str, int]] = set()
        for entry in entries:
            if entry["judged_with"] or not all(entry[side] for side in SIDES):
                continue
            if any(entry[side]["traits"]["calls"] for side in SIDES) or seen & ids_of(entry):
                continue
            seen |= ids_of(entry)
            group = group_of(entry, entries)
            inside, around = zip(*(addresses_on(side, group, entries) for side in SIDES))
            counts = [[sum(run[at] for at in addresses) for run in runs]
                      for addresses, runs in zip(inside, samples)]
            fewest = [min(runs) for runs in counts]
            if max(fewest) < MIN_SAMPLES or not all(fewest):
                continue
            if all(max(runs) <= MAX_SPREAD * min(runs) for runs in counts):
                outer = [sum(run[at] for run in runs for at in addresses)
                         for addresses, runs in zip(around, samples)]
                loops.append(TimedLoop(entry, [sum(runs) for runs in counts], outer))
        return loops
