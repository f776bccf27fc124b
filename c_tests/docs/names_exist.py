"""Usage: names_exist.py PAGE...

Fails if a page names a function, type, member, constant or option that libgpumem lacks.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
TYPE = re.compile(r"^(?:class|typedef struct) (\w+) \{(.*?)^\}", re.DOTALL | re.MULTILINE)
NAME = re.compile(r"\b(?:gpumem|buffer|scratch|workspace)\w*::\w+|\b(?:gpumem|GPUMEM)_\w+")


def known_names() -> set[str]:
    code = "\n".join(COMMENT.sub("", path.read_text()) for path in (ROOT / "include").rglob("*.h*"))
    names = set(re.findall(r"\b(?:gpumem|GPUMEM)_\w+", code))
    # What is at namespace scope starts in the first column.
    names |= {f"gpumem::{name}" for name in re.findall(r"^(?:class|using) (\w+)", code, re.MULTILINE)}
    names |= {f"gpumem::{name}" for name in re.findall(r"^\S[^(\n]*?(\w+)\(", code, re.MULTILINE)}
    for owner, body in TYPE.findall(code):
        public = body.partition("private:")[0]
        members = re.findall(r"^  \S[^(;\n]*?(?:\(\*)?(\w+)[(;\[)]", public, re.MULTILINE)
        names |= {f"{owner}::{member}" for member in members}
    options = (ROOT / "docs/options.md").read_text()
    return names | set(re.findall(r"^\| `(GPUMEM_\w+)`", options, re.MULTILINE))


def main(pages: list[str]) -> int:
    known = known_names()
    problems = []
    for page in pages:
        used = set(NAME.findall(Path(page).read_text()))
        problems += [f"{page}: there is no {name}" for name in sorted(used - known)]
        if not used:
            problems.append(f"{page}: found no names to check")
    print("\n".join(problems))
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
