"""What the debugging tests share. CMakeLists.txt sets the variables."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PATIENCE_SECONDS = 90
EXIT_SKIPPED = 77
EVERYTHING = "guards,poison,underruns"


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str

    def section(self, name: str) -> str:
        """What follows the line "== name" on stderr, up to the next such line."""
        parts = re.split(r"^== (.*)\n", self.stderr, flags=re.MULTILINE)
        sections = dict(zip(parts[1::2], parts[2::2], strict=True))
        assert name in sections, f"status {self.status} before {name}:\n{self.stderr[-3000:]}"
        return sections[name]


def run(*command: str | Path, **variables: str) -> Run:
    done = subprocess.run(
        command,
        env={**os.environ, **variables},
        capture_output=True,
        errors="replace",
        timeout=PATIENCE_SECONDS,
        check=False,
    )
    if done.returncode == EXIT_SKIPPED:
        raise unittest.SkipTest("no GPU")
    return Run(done.returncode, done.stdout, done.stderr)


def line_of(marker: str, source: str) -> int:
    """The number of the line that ends with this comment."""
    lines = enumerate((HERE / source).read_text().splitlines(), start=1)
    (number,) = (number for number, line in lines if line.endswith((f"/* {marker} */", f"! {marker}")))
    return number


def site(marker: str, source: str = "planter.c") -> str:
    """A pattern for that line in a report."""
    return rf"{re.escape(Path(source).name)}:{line_of(marker, source)}\b"


class DebugTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def assert_site(self, report: str, event: str, pattern: str) -> None:
        """The site must follow its own "allocated at" or "freed at", not the other one."""
        self.assertRegex(report, rf"(?s){event} at(?:(?!allocated at|freed at).)*{pattern}")

    def assert_once(self, report: str, words: str) -> None:
        self.assertEqual(len(re.findall(rf"(?m)^gpumem: .*{words}", report)), 1, report)
