"""The pairs of builds in pairs.txt: their programs, their times, and what diff says of them."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROUNDS = 15


@dataclass
class Pair:
    name: str
    causes: list[str]
    needs_run: bool
    trip_count: str
    commands: list[str]
    arguments: str
    code: str


@dataclass
class Answer:
    verdict: str
    blames_marked_loop: bool
    causes: list[str]
    text: str


def read_pairs(pattern: str) -> list[Pair]:
    pairs = []
    for section in (HERE / "pairs.txt").read_text().split("\n== ")[1:]:
        title, fast, slow, arguments, code = section.split("\n", 4)
        name, causes, trip_count = title.split()
        pairs.append(Pair(name, causes.rstrip("?").split("|"), causes.endswith("?"), trip_count,
                          [fast, slow], arguments, code))
    return [pair for pair in pairs if re.search(pattern, pair.name)]


def output(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, text=True, capture_output=True).stdout


class Program:
    """The kernels of some pairs in one source file, built by each of several commands."""

    def __init__(self, pairs: list[Pair], commands: list[str], folder: Path) -> None:
        self.pairs = pairs
        self.builds = [folder / str(at) for at in range(len(commands))]
        kernels = [re.sub(r"\bkernel\b", f"kernel{at}", pair.code) for at, pair in enumerate(pairs)]
        calls = [f"  TIME(kernel{at}, {pair.arguments})" for at, pair in enumerate(pairs)]
        source = (HERE / "harness.txt").read_text().replace("@KERNELS@", "\n".join(kernels))
        self.source = source.replace("@CALLS@", "\n".join(calls))
        self.first_lines = [source[: source.index(code)].count("\n") + 1 for code in kernels]
        saved = folder / "seconds.json"
        if not saved.exists():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "kernel.c").write_text(self.source)
            for (compiler, *flags), build in zip(map(str.split, commands), self.builds):
                output(compiler, folder / "kernel.c", "-g", *flags, "-lm", "-o", build)
            saved.write_text(json.dumps(self.time()))
        self.seconds: list[list[float]] = json.loads(saved.read_text())

    def time(self) -> list[list[float]]:
        """For each build and kernel, the least seconds of one call over interleaved runs."""
        rounds = [[output(build).split() for build in self.builds] for _ in range(ROUNDS)]
        return [[min(map(float, times)) for times in zip(*runs)] for runs in zip(*rounds)]

    def answer(self, at: int, loops: list[dict[str, Any]]) -> Answer:
        """Of a kernel's entries in a diff, the worst that is slower; else its marked loop's."""
        lines = self.pairs[at].code.split("\n")
        first = self.first_lines[at]
        own = [loop for loop in loops if 0 <= loop["source"]["line"] - first < len(lines)]
        marked = [loop for loop in own if "//<" in lines[loop["source"]["line"] - first]]
        loop = ([loop for loop in own if loop["verdict"] == "slower"] or marked or own)[0]
        place = "" if loop in marked else f" at line {loop['source']['line']}"
        causes = [cause["kind"] for cause in loop["causes"]]
        text = f"{loop['verdict']}{place} {loop['ratio']} {' '.join(causes)} {loop['doubt'] or ''}"
        return Answer(loop["verdict"], loop in marked, causes, text)


def diff(loopcorr: str, base: Path, new: Path, *options: object) -> list[dict[str, Any]]:
    return list(json.loads(output(loopcorr, "diff", base, new, *options, "--json"))["loops"])
