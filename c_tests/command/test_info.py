"""gpumem info, on the simulated driver."""

from support import PRELOAD, CommandTest, gpumem


class Info(CommandTest):
    def test_the_installation_and_the_options_in_force(self):
        lines = [" ".join(line.split()) for line in gpumem("info", GPUMEM_LIMIT="80%").stdout.splitlines()]
        self.assertIn(gpumem("--version").stdout.strip().replace("gpumem", "version"), lines)
        self.assertIn(f"library {PRELOAD.with_name('libgpumem.so').resolve()}", lines)
        self.assertIn(f"preload {PRELOAD}", lines)
        self.assertIn("GPUMEM_LIMIT=80%", lines)
        self.assertIn("GPUMEM_POOL=cache", lines)

    def test_every_device_is_shown_even_one_that_refuses_a_context(self):
        machine = {
            "CUSIM_DEVICES": "2",
            "CUSIM_CAPACITY": "1G,2G",
            "CUSIM_COMPUTE_MODE": "default,prohibited",
        }
        text = gpumem("info", CUSIM_VERSION="12040", **machine).stdout
        self.assertRegex(text, r"driver +CUDA 12\.4\n")
        self.assertRegex(
            text, "device 0 +Simulated GPU, 1.0 GiB, compute capability 8.0, .* default, VMM yes"
        )
        self.assertRegex(text, "device 1 +Simulated GPU, 2.0 GiB, .* prohibited")

    def test_shortcomings_are_named(self):
        self.assertIn("VMM no", gpumem("info", CUSIM_NO_VMM="1").stdout)
        self.assertIn("needs 11.4 or later", gpumem("info", CUSIM_VERSION="11020").stdout)
        done = gpumem("info", CUSIM_DEVICES="0")
        self.assertEqual(done.returncode, 0)
        self.assertIn("cuInit gave CUDA_ERROR_NO_DEVICE", done.stdout)
