#!/usr/bin/python3
"""Time each pair of builds in pairs.txt, and set diff's verdict and first cause beside that.

A pair counts if the host bears its label out: a regression at 1.15 or more, a control within 8%.
Those that only a run can show count with --profile.
"""

import argparse
import tempfile
from pathlib import Path

from pairs import Answer, Pair, Program, diff, output, read_pairs

PROFILED_BATCH_SECONDS = 0.08


def record(loopcorr: str, build: Path, calls: int) -> list[object]:
    profile = build.with_suffix(".profile")
    if not profile.exists():
        output(loopcorr, "record", "-o", profile, "--", build, calls)
    return ["--profile", profile]


def ask(pair: Pair, program: Program, options: argparse.Namespace) -> Answer:
    base, new = program.builds
    inputs: list[object] = ["--trip-count", pair.trip_count]
    if options.saved:
        saved = output(options.loopcorr, "loops", base, *inputs, "--json")
        base = base.with_suffix(".json")
        base.write_text(saved)
    elif options.profile:
        calls = 1 + int(PROFILED_BATCH_SECONDS / program.seconds[1][0])
        inputs = record(options.loopcorr, base, calls) + record(options.loopcorr, new, calls)
    return program.answer(0, diff(options.loopcorr, base, new, *inputs))


def judge(pair: Pair, answer: Answer) -> str:
    if answer.verdict == "unknown":
        return "unknown"
    if pair.causes == ["none"]:
        return "right" if answer.verdict == "same" else "wrong"
    is_blamed = answer.verdict == "slower" and answer.blames_marked_loop
    return "right" if is_blamed and set(answer.causes[:1]) & set(pair.causes) else "wrong"


def score(pair: Pair, folder: Path, options: argparse.Namespace) -> str:
    program = Program([pair], pair.commands, folder)
    ratio = program.seconds[1][0] / program.seconds[0][0]
    answer = ask(pair, program, options)
    outcome = judge(pair, answer)
    if not (abs(ratio - 1) < 0.08 if pair.causes == ["none"] else ratio >= 1.15):
        outcome = "not borne out"
    elif pair.needs_run and not options.profile:
        outcome = "needs a run"
    print(f"{outcome:14}{pair.name:19}{pair.causes[0]:23}{ratio:6.2f}  {answer.text}", flush=True)
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loopcorr")
    inputs = parser.add_mutually_exclusive_group()
    inputs.add_argument("--profile", action="store_true", help="record both builds first")
    inputs.add_argument("--saved", action="store_true", help="give BASE as the JSON of `loops`")
    parser.add_argument("--only", default="", help="a regular expression for the pairs' names")
    parser.add_argument("--keep", type=Path, help="keep builds, times and profiles here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        outcomes = [score(pair, folder / pair.name, options) for pair in read_pairs(options.only)]
    print(", ".join(f"{outcomes.count(kind)} {kind}" for kind in sorted(set(outcomes))))


if __name__ == "__main__":
    main()
