"""What each loop of a program takes in two builds, by sampling. No model has a part in it."""

import json
import os
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROUNDS = 2
FREQUENCY = 5000
MIN_SECONDS = 0.02  # 100 samples
MAX_SPREAD = 1.1  # between the rounds of a build

Entry = dict[str, Any]


@dataclass
class TimedLoop:
    key: str
    line: int
    ratio: float


def diff(loopcorr: str, base: Path, new: Path, *options: object) -> list[Entry]:
    words = [str(word) for word in (loopcorr, "diff", base, new, "--json", *options)]
    return list(json.loads(subprocess.run(words, check=True, capture_output=True).stdout)["loops"])


def key_of(entry: Entry) -> str:
    """Tells one pair of instances from all others in a diff."""
    sides = [entry[side] or {} for side in ("base", "new")]
    places = [[side.get(name) for name in ("function", "source", "inlined_at")] for side in sides]
    return json.dumps(places)


def can_be_timed(entry: Entry) -> bool:
    """Samples stray near a loop's edge, and an outer loop has few others. Those in a callee do not
    say who called it."""
    sides = [entry["base"], entry["new"]]
    if not all(sides) or entry["judged_with"] or any(side["traits"]["calls"] for side in sides):
        return False
    loops = [loop for side in sides for loop in side["loops"]]
    return bool(loops) and all(loop["innermost"] for loop in loops)


class Program:
    """A folder with builds of one program, and a file program.json that describes them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        description = json.loads((folder / "program.json").read_text())
        self.command: str = description["run"]
        self.pairs: list[list[str]] = description["pairs"]

    def profile(self, build: str, at: int) -> Path:
        return self.folder / f"{build}.{at}.profile"

    def record(self, loopcorr: str) -> None:
        """Runs the builds in turn, on one CPU. Profiles that are there are kept."""
        cpu = str(max(os.sched_getaffinity(0)))
        for at in range(ROUNDS):
            for build in sorted({build for pair in self.pairs for build in pair}):
                if self.profile(build, at).exists():
                    continue
                subprocess.run([loopcorr, "record", "-q", "--no-trip-counts", f"-F{FREQUENCY}",
                                "-o", self.profile(build, at), "--",
                                "taskset", "-c", cpu, "sh", "-c", self.command],
                               env={**os.environ, "PROGRAM": str(self.folder / build)}, check=False,
                               stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)

    def timed_loops(self, loopcorr: str, base: str, new: str) -> list[TimedLoop]:
        """The innermost loops that took long enough to time, and timed steadily."""
        saved = self.folder / f"{base}.{new}.times"
        if not saved.exists():
            saved.write_text(json.dumps(self.seconds(loopcorr, base, new)))
        loops = []
        for key, rounds in json.loads(saved.read_text()).items():
            bases, news = (sorted(side) for side in zip(*rounds))
            if len(rounds) < ROUNDS or max(bases[0], news[0]) < MIN_SECONDS or not bases[0] * news[0]:
                continue
            if max(bases[1] / bases[0], news[1] / news[0]) <= MAX_SPREAD:
                base_seconds, new_seconds = statistics.mean(bases[:2]), statistics.mean(news[:2])
                loops.append(TimedLoop(key, json.loads(key)[0][1]["line"], new_seconds / base_seconds))
        return loops

    def seconds(self, loopcorr: str, base: str, new: str) -> dict[str, list[list[float]]]:
        seconds: dict[str, list[list[float]]] = {}
        for at in range(ROUNDS):
            profiles = [f"--profile={self.profile(build, at)}" for build in (base, new)]
            for entry in diff(loopcorr, self.folder / base, self.folder / new, *profiles,
                              "--min-coverage=0.05"):
                if can_be_timed(entry):
                    sides = [entry[side]["seconds"] or 0 for side in ("base", "new")]
                    seconds.setdefault(key_of(entry), []).append(sides)
        return seconds
