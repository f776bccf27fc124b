"""compute-sanitizer on a GPU, with no option of the library's set."""

import os

from support import DebugTest, run


class UnderTheSanitizer(DebugTest):
    def sanitize(self, *bugs, **variables):
        if not os.access(os.environ["SANITIZER"], os.X_OK):
            self.skipTest("no compute-sanitizer")
        # API errors are left out: the library asks the driver questions that may have no answer.
        options = ("--tool", "memcheck", "--report-api-errors", "no")
        result = run(os.environ["SANITIZER"], *options, os.environ["LINKED"], *bugs, **variables)
        if "== " + bugs[0] not in result.stderr:
            run(os.environ["LINKED"])  # Skips if the reason is that there is no GPU.
        return result

    def check_overrun_is_found(self, family):
        result = self.sanitize(f"{family}/none", f"{family}/overrun")
        output = result.stdout + result.stderr
        self.assertIn(f"== {family}/overrun", result.stderr, output)
        self.assertRegex(output, r"Invalid __global__ write of size 1\b")
        self.assertRegex(output, r"nearest allocation .* of size 1,?000 bytes")
        self.assert_once(result.stderr, "sanitizer")

    def test_an_overrun_of_a_plain_block_is_found(self):
        self.check_overrun_is_found("plain")

    def test_an_overrun_of_a_stream_block_is_found(self):
        self.check_overrun_is_found("stream")

    def test_the_pool_hides_it_when_told_to_stay(self):
        result = self.sanitize("stream/overrun", GPUMEM_SANITIZER_POOLING="yes")
        self.assertIn("ERROR SUMMARY: 0 errors", result.stdout, result.stderr)
        self.assertIn("== exit", result.stderr)
