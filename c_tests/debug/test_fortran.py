"""Bugs in a Fortran program. A label names the array, and a backtrace gives its line."""

import os

from planted import OVERRUN
from support import DebugTest, run, site


def fortran_site(marker):
    return site(marker, "fortran/planter.f90")


class ThroughTheModule(DebugTest):
    @classmethod
    def setUpClass(cls):
        cls.result = run(os.environ["FORTRAN"], GPUMEM_DEBUG="all", GPUMEM_EXIT_CODE="9")

    def check(self, bug, *expected):
        report = self.result.section(bug)
        self.assert_site(report, "allocated", fortran_site(f"{bug} allocated"))
        for pattern in expected:
            self.assertRegex(report, pattern)
        return report

    def test_correct_use_is_not_reported(self):
        self.assertEqual(self.result.section("none"), "")

    def test_overrun(self):
        self.assertNotRegex(self.check("overrun", OVERRUN), "empty|correct")

    def test_double_free(self):
        report = self.check("double_free", "double free", "pressure", "planter: refused")
        self.assert_site(report, "freed", fortran_site("double_free freed"))

    def test_write_after_free(self):
        report = self.check("write_after_free", r"after free.*offset 24\b", "velocity", "planter: corrupt")
        self.assert_site(report, "freed", fortran_site("write_after_free freed"))

    def test_new_memory_reads_as_nan(self):
        self.assertEqual(self.result.section("uninitialised"), "planter: read NaN\n")

    def test_a_leak_has_its_label_without_the_padding(self):
        report = self.result.section("exit")
        self.assertRegex(report, r"density(?!  )")
        self.assertRegex(report, fortran_site("leak allocated"))
        self.assertEqual(self.result.status, 9)
