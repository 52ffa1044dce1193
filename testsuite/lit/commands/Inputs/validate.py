#!/usr/bin/python3
"""validate.py KIND < JSON: fails unless the schema accepts the output and names all its keys."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema  # type: ignore[import]

SCHEMA = json.loads((Path(__file__).resolve().parents[4] / "docs/schema.json").read_text())


def parts(rule: Any) -> Iterator[Any]:
    yield rule
    if "$ref" in rule:
        yield from parts(SCHEMA["$defs"][rule["$ref"].rpartition("/")[2]])
    for other in rule.get("allOf", []) + rule.get("anyOf", []):
        yield from parts(other)


def unnamed_keys(value: Any, rules: list[Any], path: str) -> Iterator[str]:
    rules = [part for rule in rules for part in parts(rule)]
    if isinstance(value, list):
        for item in value:
            yield from unnamed_keys(item, [r["items"] for r in rules if "items" in r], path + "[]")
    elif isinstance(value, dict):
        for key, member in value.items():
            own = [r.get("properties", {}).get(key, r.get("additionalProperties")) for r in rules]
            if any(own):
                yield from unnamed_keys(member, [rule for rule in own if rule], f"{path}.{key}")
            else:
                yield f"{path}.{key}"


output, kind = json.load(sys.stdin), {"$ref": f"#/$defs/{sys.argv[1]}_output"}
jsonschema.validate(output, {**SCHEMA, "anyOf": [kind]})
if missing := sorted(set(unnamed_keys(output, [kind], ""))):
    sys.exit(f"the schema lacks {', '.join(missing)}")
