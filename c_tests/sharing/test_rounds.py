"""Whom a process asks, and how often, while its neighbours go on working."""

import select
import signal
from collections.abc import Callable

from support import LAST_PID, MIB, CardTest, released, serve


class Rounds(CardTest):
    def setUp(self) -> None:
        super().setUp()
        self.holder, self.asker = self.start_all("preloaded", "preloaded")
        self.holder.leave_idle(self.share(30))
        self.pretender = self.pretend(self.holder, pid=LAST_PID)
        self.owner = self.holder

    def rounds_until(
        self, expected: str, command: str, reply: Callable[[int], tuple[int, int]], frees_in_round: int = 0
    ) -> int:
        """The asker needs the owner's live block. `reply` gives the pretender's bytes and activity."""
        self.owner.do("take", self.share(30))
        self.owner.do("free_at_signal")
        rounds = 0

        def reply_to(request: bytes) -> bytes:
            nonlocal rounds
            self.assertIn(b"release", request)
            rounds += 1
            if rounds == frees_in_round:
                self.owner.process.send_signal(signal.SIGUSR1)
                self.assertEqual(self.owner.answer(), "ok")
            return "gpumem/1 reply {} 0 0 0 {}".format(*reply(rounds)).encode()

        self.asker.send(command, self.share(80))
        self.assertEqual(serve(self.pretender, self.asker, reply_to), expected)
        return rounds

    def test_a_neighbour_that_is_not_needed_is_not_asked(self) -> None:
        listener = self.pretender

        def is_spared() -> bool:
            self.holder.leave_idle(self.share(30))
            # A new one each time, or they would be taking turns.
            asker = self.start("preloaded", GPUMEM_IDLE_LIMIT="0")
            asker.leave_idle(self.share(80))
            was_asked = bool(select.select([listener], [], [], 0)[0])
            if was_asked:
                listener.accept()[0].close()
            return not was_asked

        # On a loaded machine, the holder may miss its head start.
        self.eventually(is_spared)

    def test_a_block_that_is_freed_just_after_the_reply_can_be_had(self) -> None:
        self.rounds_until("ok", "take", lambda _: (0, 0), frees_in_round=1)

    def test_so_can_one_that_the_askers_other_thread_frees(self) -> None:
        self.owner = self.asker
        self.rounds_until("ok", "take", lambda _: (0, 0), frees_in_round=1)

    def test_a_neighbour_that_has_just_waited_in_vain_for_its_kernel_does_not_wait_again(self) -> None:
        self.holder.do("take_managed", self.share(10))
        self.holder.do("free")
        self.holder.do("take", MIB)
        self.holder.do("begin_waiting")
        looks = []
        for _ in range(2):
            before = int(self.holder.ask("count_calls"))
            released(self.request(self.holder))
            looks.append(int(self.holder.ask("count_calls")) - before)
        self.assertLess(10 * looks[1], looks[0])
        self.holder.do("end_waiting")

    def test_quiet_neighbours_are_asked_twice(self) -> None:
        self.assertEqual(self.rounds_until("out of memory", "take", lambda _: (0, 0)), 2)

    def test_busy_ones_are_asked_more_often_but_not_for_ever(self) -> None:
        self.assertIn(self.rounds_until("out of memory", "take", lambda number: (0, number)), range(3, 9))

    def test_also_for_a_call_that_is_not_pooled(self) -> None:
        self.rounds_until("ok", "create", lambda number: (0, number), frees_in_round=5)

    def test_a_round_does_not_count_if_another_took_what_it_brought(self) -> None:
        self.rounds_until("ok", "take", lambda number: (self.share(30), number), frees_in_round=20)
