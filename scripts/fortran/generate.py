#!/usr/bin/env python3
"""Writes include/gpumem.f90 from module.f90.in and include/gpumem.h."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import arrays
import bindings
from header import Header, HeaderError

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"
COLUMNS = 110


def continued(line: str) -> Iterator[str]:
    """Breaks a long statement at spaces."""
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    while len(line) > COLUMNS:
        cut = line.rindex(", ", 0, COLUMNS - 1) + 1 if " bind(c" not in line else line.index(" bind(c")
        yield f"{line[:cut]} &"
        line = indent + line[cut + 1 :]
    yield line.rstrip()


def module_source(header: Header) -> str:
    """The template, with each line that is only @name@ replaced by that section."""
    sections = bindings.sections(header) | arrays.sections()

    def expand(match: re.Match[str]) -> str:
        lines = (part for line in sections[match[2]] for part in continued(match[1] + line))
        return "\n".join(lines).rstrip()

    return re.sub(r"^( *)@(\w+)@$", expand, (HERE / "module.f90.in").read_text(), flags=re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the file is stale")
    check = parser.parse_args().check
    try:
        source = module_source(Header((INCLUDE / "gpumem.h").read_text()))
    except HeaderError as error:
        sys.exit(f"gpumem.h: {error}")
    module = INCLUDE / "gpumem.f90"
    if not check:
        module.write_text(source)
    elif module.read_text() != source:
        sys.exit("include/gpumem.f90 is out of date: run scripts/fortran/generate.py")


if __name__ == "__main__":
    main()
