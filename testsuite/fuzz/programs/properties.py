"""What holds for the output on any program. Each check yields its complaints."""

import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

VALIDATE = Path(__file__).resolve().parents[2] / "lit/commands/Inputs/validate.py"
ROUNDING = 1e-3
MIRRORED = {"slower": "faster", "faster": "slower", "same": "same", "unknown": "unknown"}


def text_is_clean(text: str) -> Iterator[str]:
    for line in text.splitlines():
        if re.search(r"\b(nan|inf)[x%]?\b|\(null\)|\ufffd|\d{16}\.\d", line):
            yield f"a figure or a name is missing in: {line.strip()[:200]}"


def shapes(value: Any, path: str) -> Iterator[tuple[str, object]]:
    """All that the schema can tell values apart by: their keys, types and one-word strings."""
    if isinstance(value, dict):
        yield path, frozenset(value)
        for key, member in value.items():
            yield from shapes(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from shapes(item, path + "[]")
    elif isinstance(value, str) and re.fullmatch("[a-z-]+", value):
        yield path, value
    else:
        yield path, type(value)


class Schema:
    """The validator is slower than loopcorr, so it gets only the loops that show a new shape."""

    def __init__(self) -> None:
        self.seen: set[tuple[str, object]] = set()

    def is_new(self, item: Any, path: str) -> bool:
        known = len(self.seen)
        self.seen.update(shapes(item, path))
        return len(self.seen) > known

    def accepts(self, kind: str, outputs: list[Any]) -> Iterator[str]:
        lists = {key: [item for output in outputs for item in output[key]
                       if self.is_new(item, f"{kind}.{key}")]
                 for key, value in outputs[0].items() if isinstance(value, list)}
        if any(lists.values()):
            result = subprocess.run([VALIDATE, kind], input=json.dumps(outputs[0] | lists),
                                    text=True, capture_output=True)
            if result.returncode:
                yield f"the schema refuses it: {result.stderr[:2000]}"


def cycles_are_sound(output: Any) -> Iterator[str]:
    for loop in output["loops"]:
        cycles = loop["cycles"]
        if cycles is None:
            continue
        least, most = loop["cycles_range"]
        if not 0 < least - ROUNDING <= cycles <= most + ROUNDING:
            yield f"loop {loop['id']} takes {cycles} cycles, of {least} to {most}"
    for loop in output["source_loops"]:
        figures = [loop["cycles_per_source_iteration"],
                   *(entry["cycles"] for entry in loop.get("by_trip_count", []))]
        if loop["fate"] == "loop" and any(cycles is not None and cycles <= 0 for cycles in figures):
            yield f"line {loop['source']['line']} takes {figures} cycles"


def place_of(loop: Any) -> str:
    if not loop:
        return "none"
    positions = [loop["source"], *loop["inlined_at"]]
    return f"{loop['function']} " + " at ".join(f"{at['line']}:{at['column']}" for at in positions)


def places_of(pair: Any) -> tuple[str, str]:
    return place_of(pair["base"]), place_of(pair["new"])


def verdicts_of(diff: Any, is_swapped: bool = False) -> Counter[str]:
    verdicts: Counter[str] = Counter()
    for pair in diff["loops"]:
        base, new, verdict = pair["base"], pair["new"], pair["verdict"]
        if is_swapped:
            base, new, verdict = new, base, MIRRORED[verdict]
        verdicts[f"{place_of(base)} -> {place_of(new)}: {verdict}"] += 1
    return verdicts


def verdicts_agree(diff: Any, other: Any, is_swapped: bool = False) -> Iterator[str]:
    own, others = verdicts_of(diff), verdicts_of(other, is_swapped)
    yield from (f"only the first has {verdict}" for verdict in own - others)
    yield from (f"only the second has {verdict}" for verdict in others - own)


def saved_agrees(diff: Any, from_saved: Any) -> Iterator[str]:
    """Where only the new build fixes a loop's trip count, the saved cycles are for another, and
    the verdicts in that function may be unknown."""
    recounted = {pair["function"] for pair in from_saved["loops"] if pair["base"] and pair["new"]
                 and pair["base"]["fate"] == "loop" and not pair["base"]["constant_trip_count"]
                 and (pair["new"]["fate"] == "unrolled" or pair["new"]["constant_trip_count"])}
    excused = {places_of(pair) for pair in from_saved["loops"]
               if pair["function"] in recounted and pair["verdict"] == "unknown"}
    own, saved = ({"loops": [pair for pair in each["loops"] if places_of(pair) not in excused]}
                  for each in (diff, from_saved))
    yield from verdicts_agree(own, saved)


def nothing_changed(diff: Any) -> Iterator[str]:
    for pair in diff["loops"]:
        base, new = places_of(pair)
        if pair["verdict"] in ("slower", "faster") or base != new:
            yield f"{base} -> {new} is {pair['verdict']} in a build against itself"
