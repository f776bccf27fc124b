"""Finds the code in the manual, and puts it in the programs of contexts/ that give it its surroundings.

In a context, the line `@docs/hooks.md c 2@` stands for the second block of C on that page.
"""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONTEXTS = Path(__file__).with_name("contexts")
FENCE = re.compile(r"^ *(```+|~~~+) *([^\n]*)\n(.*?)^ *\1 *$", re.DOTALL | re.MULTILINE)
MARKER = re.compile(r"^ *@(.+)@$", re.MULTILINE)
NOT_COMPILED = {"sh", "console", "text"}


def snippets() -> dict[str, str]:
    """Every block of code, by the name that a marker gives it."""
    found = {}
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]:
        seen: Counter[str] = Counter()
        for _, language, code in FENCE.findall(page.read_text()):
            if language not in NOT_COMPILED:
                seen[language] += 1
                found[f"{page.relative_to(ROOT)} {language or 'unlabelled'} {seen[language]}"] = code
    return found


def filled(context: Path) -> str:
    code = snippets()
    return MARKER.sub(lambda marker: code[marker[1]], context.read_text())


def mismatches(checked: list[Path]) -> list[str]:
    """What keeps these contexts from covering the manual exactly."""
    written = set(snippets())
    marked = {name for context in checked for name in MARKER.findall(context.read_text())}
    return [f"no file in {CONTEXTS} has the line @{name}@" for name in sorted(written - marked)] + [
        f"the manual has no snippet for @{name}@" for name in sorted(marked - written)
    ]
