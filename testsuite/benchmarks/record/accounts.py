#!/usr/bin/env python3
"""Sets the accounts of a recorded program beside its measured times.

Prints its hot loops, and the shares of the time in loops for which the two agree within 25%. A loop
that lacks either figure counts as a miss.
"""

import argparse
import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

Loop = dict[str, Any]
TOLERANCE = 0.25
LISTED_SHARE = 0.01
PARTS = ("core", "memory", "branches", "calls", "sharing")


def alone(loop: Loop) -> float | None:
    if not (loop["account"] and loop["measured_cycles"]):
        return None
    return float((loop["account"]["cycles"] + loop["account"]["sharing"]) / loop["measured_cycles"])


def joined(loop: Loop) -> float | None:
    """As `explain` compares them: a loop together with its calls and its short inner loops."""
    joint = loop["joint_time"]
    return joint["account_cycles"] / joint["measured_cycles"] if joint else alone(loop)


def core_alone(loop: Loop) -> float | None:
    if not (loop["cycles_per_source_iteration"] and loop["measured_cycles"]):
        return None
    return float(loop["cycles_per_source_iteration"] / loop["measured_cycles"])


def describe(loop: Loop, total: float) -> str:
    account = loop["account"] or {}
    parts = " + ".join(f"{account.get(part, 0):.1f}" for part in PARTS)
    place = f"{Path(loop['source']['file']).name}:{loop['source']['line']}"
    return (f"{loop['seconds'] / total:6.1%} {place:32} {loop['trip_count'] or 0:8.0f} trips, "
            f"measured {loop['measured_cycles'] or 0:6.1f}, account {parts}, "
            f"ratio {alone(loop) or 0:.2f}, joined {joined(loop) or 0:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loopcorr")
    parser.add_argument("program")
    parser.add_argument("profile")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="for `loopcorr loops`")
    options = parser.parse_args()
    answer = json.loads(subprocess.check_output(
        [options.loopcorr, "loops", options.program, "--profile", options.profile, "--json",
         *options.options]))
    loops = [loop for loop in answer["source_loops"]
             if loop["loop_ids"] and loop["samples"] and not loop["merged_into"]]
    total = sum(loop["seconds"] for loop in loops)
    for loop in sorted(loops, key=lambda loop: -float(loop["seconds"])):
        if loop["seconds"] >= LISTED_SHARE * total:
            print(describe(loop, total))

    def share(ratio_of: Callable[[Loop], float | None], tolerance: float = TOLERANCE) -> float:
        return float(sum(loop["seconds"] for loop in loops
                         if (ratio := ratio_of(loop)) and abs(ratio - 1) <= tolerance) / total)

    print(f"{sum(loop['coverage'] for loop in loops):.0f}% of the run is in loops, and "
          f"{share(alone, float('inf')):.0%} of that has both figures. Within 25%: "
          f"{share(joined):.0%}; each loop alone {share(alone):.0%}; "
          f"the core alone {share(core_alone):.0%}")


if __name__ == "__main__":
    main()
