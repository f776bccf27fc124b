"""A neighbour can have an idle block that a free gives back for the caps' sake."""

from support import MIB, CardTest, released, sim_only


class PlainFrees(CardTest):
    # A free's first look is at its own block, and the second at the one that makes way for it.

    @sim_only
    def test_a_request_waits_for_the_block(self) -> None:
        for way in ("preloaded", "linked"):
            holder, asker = self.start(way, GPUMEM_IDLE_LIMIT="260M"), self.start("preloaded")
            holder.do("take", 16 * MIB)
            holder.leave_idle(250 * MIB, kept=1)
            holder.do("pause_at_look", 2)
            self.assertEqual(holder.ask("free"), "paused")
            asker.do("take", 900 * MIB)
            self.assertEqual([holder.answer(), holder.finish(), asker.finish()], ["ok", "", ""])

    @sim_only
    def test_unless_there_is_other_memory_to_give(self) -> None:
        holder = self.start("preloaded", GPUMEM_IDLE_LIMIT="260M")
        holder.do("take", 16 * MIB)
        holder.do("take", 50 * MIB)
        holder.leave_idle(200 * MIB, kept=2)
        holder.do("free", 1)
        holder.do("stop_at_look", 2)
        self.assertEqual(holder.ask("free"), "paused")
        request = self.request(holder)
        # A holder that waits in vain answers after 4 seconds.
        request.settimeout(3)
        self.assertEqual(released(request), 66 * MIB)


class StreamFrees(CardTest):
    """A real driver has a block that is freed on a stream only after a wait. The simulator counts waits."""

    def setUp(self) -> None:
        super().setUp()
        self.holder = self.start("preloaded", GPUMEM_HOLD_FACTOR="1", GPUMEM_IDLE_LIMIT="none")
        self.holder.do("take", MIB)
        self.holder.leave_idle(self.share(40), kept=1)
        # The free of this block will pass the hold cap.
        self.holder.do("take", self.share(15))

    def stream_waits(self) -> int:
        return int(self.holder.ask("count_stream_waits"))

    def test_the_block_is_not_stuck_behind_the_streams_kernel(self) -> None:
        asker = self.start("preloaded")
        self.holder.do("begin_waiting")
        self.holder.do("free_behind_waiting")
        asker.do("take", self.share(70))
        self.holder.do("end_waiting")
        self.assertLess(self.idle(self.holder), self.share(20))

    def test_a_program_that_cannot_ask_has_it_too(self) -> None:
        self.holder.do("free_on_stream")
        self.assertGreater(self.observer.free_bytes(), self.share(75))

    @sim_only
    def test_the_free_waits_for_the_librarys_stream(self) -> None:
        before = self.stream_waits()
        self.holder.do("free_behind_waiting")
        self.assertEqual(self.stream_waits() - before, 1)

    @sim_only
    def test_if_that_is_held_up_the_next_request_waits_for_it_instead(self) -> None:
        self.holder.do("begin_holding_up")
        self.holder.do("free_behind_waiting")
        self.holder.do("end_holding_up")
        self.holder.do("take", self.share(15))
        self.assertEqual(self.idle(self.holder), 0)
        for expected in (1, 0):
            before = self.stream_waits()
            released(self.request(self.holder))
            self.assertEqual(self.stream_waits() - before, expected)
