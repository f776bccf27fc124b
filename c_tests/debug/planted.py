"""What must be said about each bug in planter.c, whoever the caller is. One process commits them all."""

import re
from collections.abc import Iterator
from itertools import product
from typing import ClassVar

from support import EVERYTHING, Run, run, site

BUGS = (
    *("none", "double_free", "interior", "foreign", "wrong_family"),
    *("overrun", "underrun", "write_after_free", "uninitialised"),
)
# A backtrace holds the names of the planter's functions, so each pattern asks for more than a bug's name.
OVERRUN = r"overrun.*offset 1000\b"
UNDERRUN = r"underrun.*offset -1\b"


class Planted:
    """A mix-in for a DebugTest."""

    command: tuple[str, ...]
    families: tuple[str, ...]
    variables: ClassVar[dict[str, str]] = {}
    # Under a shim, a pointer that is not the library's may be the driver's.
    forwards_foreign = False
    # What would be a bug with any other caller.
    allowed: tuple[str, ...] = ()
    result: Run

    @classmethod
    def plant(cls, *bugs: str, debug: str = EVERYTHING, **variables: str) -> Run:
        return run(*cls.command, *bugs, GPUMEM_DEBUG=debug, **cls.variables, **variables)

    @classmethod
    def setUpClass(cls) -> None:
        bugs = (f"{family}/{bug}" for family, bug in product(cls.families, BUGS))
        cls.result = cls.plant(*(bug for bug in bugs if bug not in cls.allowed), "plain/leak")

    def reports(self, bug: str) -> Iterator[tuple[str, str]]:
        for family in self.families:
            if f"{family}/{bug}" not in self.allowed:
                yield family, self.result.section(f"{family}/{bug}")

    def freed_site(self, bug: str) -> str:
        return site(f"{bug} freed")

    def check(self, bug: str, words: str, *, refused: bool = False, freed: bool = False) -> None:
        for family, report in self.reports(bug):
            with self.subTest(family):
                self.assert_once(report, words)
                self.assert_site(report, "allocated", site(f"{bug} allocated"))
                self.assertEqual("planter: refused" in report, refused, report)
                if freed:
                    self.assert_site(report, "freed", self.freed_site(bug))

    def test_the_program_runs_to_its_own_end(self) -> None:
        self.assertEqual((self.result.status, self.result.stdout), (0, ""), self.result.stderr[-3000:])

    def test_correct_use_is_not_reported(self) -> None:
        self.assertEqual(dict(self.reports("none")), dict.fromkeys(self.families, ""))

    def test_double_free(self) -> None:
        self.check("double_free", "double free", refused=True, freed=True)

    def test_interior_free(self) -> None:
        self.check("interior", r"interior.*offset 24\b", refused=True)

    def test_wrong_family_free(self) -> None:
        self.check("wrong_family", "free it with", refused=True)

    def test_foreign_free(self) -> None:
        for family, report in self.reports("foreign"):
            with self.subTest(family):
                self.assertIn("planter: refused", report)
                if not self.forwards_foreign:
                    self.assert_once(report, "did not come from libgpumem")
                    self.assertRegex(report, site("foreign freed"))

    def test_overrun(self) -> None:
        self.check("overrun", OVERRUN)

    def test_underrun(self) -> None:
        self.check("underrun", UNDERRUN)

    def test_write_after_free(self) -> None:
        self.check("write_after_free", r"write after free.*offset 24\b", freed=True)

    def test_new_memory_reads_as_nan(self) -> None:
        expected = dict.fromkeys(self.families, "planter: read NaN\n")
        self.assertEqual(dict(self.reports("uninitialised")), expected)

    def test_leaks_are_grouped_by_site_with_the_largest_first(self) -> None:
        report = self.result.section("exit")
        larger, smaller = site("leak larger"), site("leak smaller")
        self.assertRegex(report, rf"(?s)leak.*3 device blocks.*{larger}.*{smaller}")
        self.assertEqual(len(re.findall(larger, report)), 1, report)
        self.assertNotRegex(report, site("interior allocated"))
