#!/usr/bin/env python3
"""Fails unless the package installed in PREFIX has the ABI that abi/gpumem.txt records."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from surface import Surface, describe, parse

HEADING = "# The ABI of libgpumem, which may only grow. Record additions with: abi/check.py --record PREFIX\n"


def may_grow(recorded: Surface, struct: str) -> bool:
    """Only a struct that starts with its size lets each side tell which fields the other has."""
    return recorded.get(f"field {struct}.struct_size", "").startswith("at 0,")


def breaks(recorded: Surface, found: Surface) -> Iterator[str]:
    """What would harm a program that was built against the recorded ABI."""
    for key, old in recorded.items():
        kind, name = key.split()
        if key not in found:
            yield f"removed: {key}"
        elif found[key] != old and not (
            kind == "struct" and may_grow(recorded, name) and int(found[key]) > int(old)
        ):
            yield f"changed: {key}, from '{old}' to '{found[key]}'"
    for key in sorted(found.keys() - recorded.keys()):
        # An old program leaves anything at all in what was padding.
        field = re.match(r"field (\w+)\.\w+: at (\d+)", f"{key}: {found[key]}")
        if field and int(field[2]) < int(recorded.get(f"struct {field[1]}", 0)):
            yield f"inserted: {key} is inside the struct's old size"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("--record", action="store_true", help="add what is new, if nothing is broken")
    parser.add_argument("--list", type=Path, default=Path(__file__).with_name("gpumem.txt"))
    arguments = parser.parse_args()
    if not (arguments.prefix / "include/gpumem.h").is_file():
        parser.error(f"no package is installed in '{arguments.prefix}'")

    recorded, found = parse(arguments.list.read_text()), describe(arguments.prefix.resolve())
    if broken := list(breaks(recorded, found)):
        sys.exit("\n".join([*broken, "The ABI may only grow: undo these changes."]))
    added = [f"new: {key}" for key in found if found[key] != recorded.get(key)]
    if arguments.record:
        arguments.list.write_text(HEADING + "".join(f"{key}: {found[key]}\n" for key in sorted(found)))
    elif added:
        sys.exit("\n".join([*added, f"Record these for good with: abi/check.py --record {arguments.prefix}"]))
    print(f"The ABI has {len(found)} entries, {len(added)} of them new.")


if __name__ == "__main__":
    main()
