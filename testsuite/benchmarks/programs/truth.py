"""What each loop of a program takes in two builds, by sampling. No model has a part in it."""

import json
import os
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

FREQUENCY = 5000
MIN_SECONDS = 0.02  # 100 samples
MAX_SPREAD = 1.1  # between the two runs of a build
SIDES = ("base", "new")

Entry = dict[str, Any]


@dataclass
class TimedLoop:
    key: str
    line: int
    has_same_code: bool
    seconds: list[float]
    outer_seconds: list[float]

    @property
    def ratio(self) -> float:
        return self.seconds[1] / self.seconds[0]

    @property
    def only_moved(self) -> bool:
        """The samples of a missed branch or a slow load may land in the loop around."""
        lost = self.seconds[1] - self.seconds[0]
        return lost * (lost + 2 * (self.outer_seconds[1] - self.outer_seconds[0])) < 0


def diff(loopcorr: str, base: Path, new: Path, *options: object) -> list[Entry]:
    words = [str(word) for word in (loopcorr, "diff", base, new, "--json", *options)]
    done = subprocess.run(words, check=False, capture_output=True)
    if b"has no samples" in done.stderr:  # as when a build's work was folded away
        return []
    done.check_returncode()
    return list(json.loads(done.stdout)["loops"])


def key_of(entry: Entry) -> str:
    """Tells one pair of instances from all others in a diff."""
    sides = [entry[side] or {} for side in SIDES]
    return json.dumps([[side.get(name) for name in ("function", "source", "inlined_at")]
                       for side in sides])


def can_be_timed(entry: Entry) -> bool:
    """Samples stray near a loop's edge, and an outer loop has few others. Those in a callee do not
    say who called it."""
    sides = [entry[side] for side in SIDES]
    if not all(sides) or entry["judged_with"] or any(side["traits"]["calls"] for side in sides):
        return False
    loops = [loop for side in sides for loop in side["loops"]]
    return bool(loops) and all(loop["innermost"] for loop in loops)


def outer_seconds(entries: list[Entry], own: Entry, side: str) -> float:
    parents = {loop["parent"] for loop in own[side]["loops"]}
    outer = [entry[side] for entry in entries
             if entry[side] and parents & set(entry[side]["loop_ids"])]
    return float(outer[0]["seconds"] or 0) if outer else 0


def timed_loop(entries: list[Entry], entry: Entry) -> TimedLoop:
    mnemonics = [sorted(text.split()[0] for text in entry[side]["hot_path"]) for side in SIDES]
    return TimedLoop(key_of(entry), entry["source"]["line"], mnemonics[0] == mnemonics[1],
                     [entry[side]["seconds"] or 0 for side in SIDES],
                     [outer_seconds(entries, entry, side) for side in SIDES])


def mean_of(first: TimedLoop, second: TimedLoop) -> TimedLoop | None:
    """None if the runs are too short, or disagree."""
    sides = list(zip(first.seconds, second.seconds))
    if max(map(min, sides)) < MIN_SECONDS or any(not min(runs) for runs in sides):
        return None
    if any(max(runs) > MAX_SPREAD * min(runs) for runs in sides):
        return None
    outer = [(a + b) / 2 for a, b in zip(first.outer_seconds, second.outer_seconds)]
    return TimedLoop(first.key, first.line, first.has_same_code, [(a + b) / 2 for a, b in sides],
                     outer)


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
        """Runs the builds in turn, twice, on one CPU. Profiles that are there are kept."""
        cpu = str(max(os.sched_getaffinity(0)))
        for run in range(2):
            for build in sorted({build for pair in self.pairs for build in pair}):
                if self.profile(build, run).exists():
                    continue
                subprocess.run([loopcorr, "record", "-q", "--no-trip-counts", f"-F{FREQUENCY}",
                                "-o", str(self.profile(build, run)), "--",
                                "taskset", "-c", cpu, "sh", "-c", self.command],
                               env={**os.environ, "PROGRAM": str(self.folder / build)}, check=False,
                               stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)

    def sample(self, loopcorr: str, base: str, new: str, run: int) -> dict[str, TimedLoop]:
        profiles = [f"--profile={self.profile(build, run)}" for build in (base, new)]
        entries = diff(loopcorr, self.folder / base, self.folder / new, *profiles,
                       "--min-coverage=0.05")
        return {key_of(entry): timed_loop(entries, entry) for entry in entries
                if can_be_timed(entry)}

    def timed_loops(self, loopcorr: str, base: str, new: str) -> list[TimedLoop]:
        saved = self.folder / f"{base}.{new}.times"
        if not saved.exists():
            first = self.sample(loopcorr, base, new, 0)
            second = self.sample(loopcorr, base, new, 1) if first else {}
            means = [mean_of(first[key], second[key]) for key in first if key in second]
            saved.write_text(json.dumps([asdict(loop) for loop in means if loop]))
        return [TimedLoop(**fields) for fields in json.loads(saved.read_text())]
