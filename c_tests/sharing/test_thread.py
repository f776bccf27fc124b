"""The helper thread keeps out of the program's way."""

import re
import signal
import time

from support import MIB, ON_GPU, POOLED_WAYS, CardTest, Rank, released, sim_only

IDLE = 64 * MIB


class Thread(CardTest):
    def with_idle_memory(self, rank: Rank) -> None:
        """Device and pinned. The first block stays live."""
        for command, size in (("take", MIB), ("take", IDLE), ("take_pinned", IDLE)):
            rank.do(command, size)
        rank.do("free", 1)

    @sim_only
    def test_it_starts_only_for_idle_memory_that_is_worth_giving(self) -> None:
        for way in POOLED_WAYS:
            with self.subTest(way):
                rank = self.start(way)
                rank.do("take", IDLE)
                rank.leave_idle(4 * MIB, kept=1)
                self.assertIsNone(rank.helper())
                rank.do("free")
                self.assertIsNotNone(rank.helper())

    @sim_only
    def test_it_takes_no_signal(self) -> None:
        rank = self.start("linked")
        rank.leave_idle(IDLE)
        self.assertEqual(released(self.request(rank)), IDLE)
        helper = rank.helper()
        assert helper
        blocked = int(re.findall(r"SigBlk:\s*(\w+)", (helper / "status").read_text())[0], 16)
        taken = {number for number in signal.valid_signals() if not blocked >> (number - 1) & 1}
        self.assertEqual(taken, {signal.SIGKILL, signal.SIGSTOP})

    def test_a_kernel_that_waits_for_a_later_launch_runs_to_its_end(self) -> None:
        ranks = self.start_all(*POOLED_WAYS, GPUMEM_IDLE_SECONDS="0.5")
        for rank in ranks:
            self.with_idle_memory(rank)
            rank.do("begin_waiting")
        time.sleep(1.5)
        for rank in ranks:
            rank.do("end_waiting")
        self.eventually(lambda: self.idle(ranks[0], "pinned") == 0)

    @sim_only
    def test_and_no_launch_is_held_back_meanwhile(self) -> None:
        rank = self.start("preloaded", GPUMEM_IDLE_SECONDS="0.5")
        self.with_idle_memory(rank)
        rank.do("begin_waiting")
        if self.idle(rank, "pinned") == 0:
            self.skipTest("the machine is so busy that the memory went before the kernel began")
        rank.do("watch_launch_gate", 4)
        rank.do("end_waiting")

    def test_settled_device_memory_goes_while_such_a_kernel_runs(self) -> None:
        for rank in self.start_all("preloaded", "arena", "linked"):
            self.with_idle_memory(rank)
            rank.do("begin_waiting")
            before = self.observer.free_bytes()
            connection = self.connect(rank)
            connection.send(f"gpumem/1 release {self.gpu_of(rank)} {IDLE // 2}".encode())
            self.assertGreaterEqual(released(connection), IDLE // 2)
            self.assertGreaterEqual(self.observer.free_bytes() - before, IDLE // 4)
            rank.do("end_waiting")

    def expect_a_wait_for_the_kernel(self, rank: Rank) -> None:
        rank.do("begin_waiting")
        request = self.request(rank, "pinned")
        time.sleep(0.2)
        rank.do("end_waiting")
        self.assertEqual(released(request), IDLE)

    def test_under_the_preload_a_request_that_needs_a_real_free_waits_for_the_kernel(self) -> None:
        rank = self.start("preloaded")
        self.with_idle_memory(rank)
        self.expect_a_wait_for_the_kernel(rank)

    @sim_only
    def test_and_is_answered_even_if_the_kernel_never_ends(self) -> None:
        rank = self.start("preloaded")
        self.with_idle_memory(rank)
        rank.do("begin_waiting")
        self.assertEqual(released(self.request(rank, "pinned")), 0)
        rank.do("end_waiting")

    def test_but_the_next_kernel_is_waited_for_again(self) -> None:
        for between in ("end_waiting",), ("end_waiting", "reset"):
            with self.subTest(between):
                rank = self.start("preloaded")
                self.with_idle_memory(rank)
                rank.do("begin_waiting")
                self.assertEqual(released(self.request(rank, "pinned")), 0)
                for command in between:
                    rank.do(command)
                self.with_idle_memory(rank)
                self.expect_a_wait_for_the_kernel(rank)

    def test_it_breaks_no_capture(self) -> None:
        for rank in self.start_all(*POOLED_WAYS):
            for mode in range(1 if ON_GPU else 3):
                self.with_idle_memory(rank)
                rank.do("begin_capture", mode)
                self.assertGreaterEqual(released(self.request(rank)), IDLE // 2)
                self.assertEqual(released(self.request(rank, "pinned")), IDLE)
                rank.do("end_capture")

    @sim_only
    def test_nor_with_time(self) -> None:
        ranks = self.start_all(*POOLED_WAYS, GPUMEM_IDLE_SECONDS="0.3")
        for rank in ranks:
            self.with_idle_memory(rank)
            rank.do("begin_capture")
        self.eventually(lambda: self.idle(ranks[0]) == 0)
        time.sleep(0.5)
        for rank in ranks:
            rank.do("end_capture")
