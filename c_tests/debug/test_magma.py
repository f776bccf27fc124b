"""Bugs in a MAGMA program."""

import os

import planted
from support import DebugTest, line_of


class ThroughTheShim(planted.Planted, DebugTest):
    command = (os.environ["MAGMA"],)
    families = ("plain", "pinned")
    forwards_foreign = True
    allowed = ("pinned/wrong_family",)

    def freed_site(self, bug):
        return rf"as_told_by_magma\.c:{line_of(f'{bug} freed', 'planter.c')}\b"

    def test_what_magma_allows_is_not_reported(self):
        result = self.plant("pinned_from_fortran/none", "cpu/none", debug="all", GPUMEM_EXIT_CODE="9")
        self.assertNotIn("gpumem", result.stderr)
        self.assertEqual(result.status, 0)

    def test_a_free_of_someone_elses_pointer_leaves_no_site_behind(self):
        report = self.plant("plain/foreign", "plain/leak").section("exit")
        self.assertIn("leak", report)
        self.assertNotIn("as_told_by_magma", report)
