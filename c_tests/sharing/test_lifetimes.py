"""Exits, forks and resets while the helper thread is giving memory back."""

import contextlib
import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from support import MIB, ON_GPU, POOLED_WAYS, CardTest, Rank, released, sim_only

RUNS = int(os.environ.get("SURVIVAL_RUNS", 8 if ON_GPU else 100))
AT_ONCE = 8 if ON_GPU else 2


class Lifetimes(CardTest):
    def begin_releasing(self, rank: Rank, seed: int) -> None:
        """Returns at some moment of the release."""
        for _ in range(32):
            rank.do("take", 4 * MIB)
        rank.do("take_pinned", 4 * MIB)
        rank.do("free")
        self.request(rank)
        self.request(rank, "pinned")
        time.sleep(random.Random(seed).uniform(0, 0.003))

    def test_exit(self) -> None:
        def run(number: int) -> None:
            rank = self.start(POOLED_WAYS[number % len(POOLED_WAYS)])
            self.begin_releasing(rank, number)
            self.assertEqual(rank.finish(), "")

        with ThreadPoolExecutor(AT_ONCE) as threads:
            list(threads.map(run, range(RUNS)))
        self.assertEqual(self.pools(), [])
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_fork(self) -> None:
        ranks = self.start_all(*POOLED_WAYS)
        for number in range(RUNS):
            self.begin_releasing(ranks[number % len(ranks)], number)
            ranks[number % len(ranks)].do("fork_and_wait")
        self.assertEqual({pool["state"] for pool in self.pools()}, {"sharing"})
        self.assertEqual([rank.finish() for rank in ranks], [""] * len(ranks))

    def test_reset_under_the_preload(self) -> None:
        for rank in self.start_all("preloaded", "arena"):
            for number in range(RUNS // (8 if ON_GPU else 2)):
                self.begin_releasing(rank, number)
                rank.do("reset")
            self.assertEqual(rank.finish(), "")

    @sim_only
    def test_after_a_trim_the_thread_leaves_the_driver_alone_until_the_next_call(self) -> None:
        rank = self.start("stream")
        # The rest of this block's granule stays idle.
        rank.do("take", MIB)
        rank.leave_idle(64 * MIB, kept=1)
        rank.do("trim")
        calls = rank.ask("count_calls")
        self.assertEqual(released(self.request(rank)), 0)
        self.assertEqual(rank.ask("count_calls"), calls)
        rank.leave_idle(64 * MIB, kept=1)
        self.assertGreaterEqual(released(self.request(rank)), 32 * MIB)

    @sim_only
    def test_so_a_linked_program_can_reset(self) -> None:
        for rank in self.start_all("linked", "stream"):
            for number in range(RUNS // 2):
                self.begin_releasing(rank, number)
                rank.do("trim")
                rank.do("reset")
            self.assertEqual(rank.finish(), "")

    @sim_only
    def test_no_child_keeps_its_dead_parent_listed(self) -> None:
        rank = self.start("linked")
        rank.leave_idle(64 * MIB)
        rank.do("keep_changing")
        rank.do("fork_and_go_on", 200)
        self.assertEqual([pool["pid"] for pool in self.pools()], [rank.pid])
        rank.process.kill()
        rank.process.wait()
        self.eventually(lambda: self.pools() == [])

    @sim_only
    def test_no_child_keeps_a_request_to_its_dead_parent_waiting(self) -> None:
        rank = self.start("preloaded")
        rank.leave_idle(64 * MIB)
        rank.do("fork_and_go_on", 1)
        rank.process.send_signal(signal.SIGSTOP)
        os.waitpid(rank.pid, os.WUNTRACED)
        request = self.request(rank)
        rank.process.kill()
        with contextlib.suppress(ConnectionResetError):
            self.assertEqual(request.recv(256), b"")

    @sim_only
    def test_a_fork_that_is_held_up_holds_up_no_allocation_and_no_neighbour(self) -> None:
        for rank in self.start_all(*POOLED_WAYS):
            rank.leave_idle(64 * MIB)
            rank.do("begin_fork")
            rank.do("take_pinned", 4 * MIB)
            rank.leave_idle(128 * MIB)
            self.assertGreaterEqual(released(self.request(rank)), 128 * MIB)
            rank.do("end_fork")
            self.assertEqual(rank.finish(), "")

    @sim_only
    def test_it_still_answers_after_dlclose(self) -> None:
        rank = self.start("linked")
        rank.leave_idle(64 * MIB)
        rank.do("close_library")
        self.assertEqual(released(self.request(rank)), 64 * MIB)
        self.assertEqual(rank.finish(), "")
