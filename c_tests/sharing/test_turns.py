"""Processes that pass memory to and fro give it to the driver at the free, as on CUDA alone."""

from support import MIB, CardTest, Rank, sim_only


class Turns(CardTest):
    def keeps(self, rank: Rank, size: int) -> bool:
        rank.leave_idle(size)
        return self.idle(rank) >= size

    def pass_to_and_fro(self, first: Rank, second: Rank) -> None:
        """Ends with only `first` holding a live block."""
        first.leave_idle(self.share(40))
        second.do("take", self.share(35))
        second.do("take", self.share(35))
        second.do("free", 1)
        first.do("take", self.share(40))
        second.do("free")

    def test_all_stop_keeping_large_blocks_but_still_keep_lesser_ones(self) -> None:
        first, second, bystander = self.start_all("preloaded", "linked", "preloaded")
        bystander.leave_idle(32 * MIB)
        self.pass_to_and_fro(first, second)
        first.do("free")
        self.assertEqual(self.idle(first), 0)
        for rank in (second, bystander):
            # Its thread has heard the news by the time that it answers this.
            self.gpumem("trim", str(rank.pid))
            self.assertFalse(self.keeps(rank, self.share(40)))
            self.assertTrue(self.keeps(rank, 64 * MIB))
        self.assertGreater(self.observer.free_bytes(), self.share(80))

    @sim_only
    def test_they_keep_them_again_later(self) -> None:
        first, second = self.start_all("preloaded", "preloaded")
        self.pass_to_and_fro(first, second)
        first.do("free")
        self.assertFalse(self.keeps(first, self.share(40)))
        self.eventually(lambda: self.keeps(first, self.share(40)))

    @sim_only
    def test_memory_that_moves_one_way_changes_nothing(self) -> None:
        holder, newcomer = self.start_all("preloaded", "preloaded")
        for _ in range(4):
            holder.do("take", self.share(10))
        holder.do("free")
        for size in (65, 10, 10):
            newcomer.do("take", self.share(size))
        newcomer.do("free", 1)
        self.assertEqual(self.idle(newcomer), 2 * self.share(10))
        newcomer.finish()
        self.assertTrue(self.keeps(holder, self.share(30)))

    @sim_only
    def test_a_deferred_free_still_keeps_its_block(self) -> None:
        first, second = self.start("preloaded", GPUMEM_FREE="deferred"), self.start("preloaded")
        self.pass_to_and_fro(first, second)
        first.do("free")
        self.assertEqual(self.idle(first), self.share(40))

    @sim_only
    def test_a_block_that_will_not_be_kept_is_not_rounded_up(self) -> None:
        first, second = self.start_all("preloaded", "preloaded")
        self.pass_to_and_fro(first, second)
        first.do("free")
        self.gpumem("trim")
        before = self.observer.free_bytes()
        first.do("take", 414 * MIB)
        self.assertEqual(before - self.observer.free_bytes(), 414 * MIB)

    @sim_only
    def test_a_free_waits_once_and_so_not_for_what_other_threads_launch_meanwhile(self) -> None:
        def waits_in_free(rank: Rank) -> int:
            before = int(rank.ask("count_waits"))
            rank.do("free")
            return int(rank.ask("count_waits")) - before

        for way in ("preloaded", "linked"):
            first, second = self.start_all(way, "preloaded")
            self.pass_to_and_fro(first, second)
            self.assertEqual(waits_in_free(first), 1)
            first.leave_idle(250 * MIB)
            first.do("take", 16 * MIB)
            self.assertEqual(waits_in_free(first), 1)
            self.assertEqual([first.finish(), second.finish()], ["", ""])

        alone = self.start("preloaded")
        for _ in range(2):
            alone.do("take", 4 * MIB)
            alone.do("export")
        alone.do("free_on_stream")
        self.assertEqual(waits_in_free(alone), 1)

    def test_old_idle_blocks_make_way_for_one_that_is_in_use(self) -> None:
        first, second = self.start_all("preloaded", "preloaded")
        self.pass_to_and_fro(first, second)
        first.do("free")
        first.leave_idle(250 * MIB)
        first.leave_idle(16 * MIB)
        self.assertEqual(self.idle(first), 16 * MIB)
        for _ in range(100):
            first.do("take", 4 * MIB)
        first.do("free")
        self.assertEqual(self.idle(first), 256 * MIB)
        # The small old blocks go, not these.
        first.leave_idle(16 * MIB)
        first.leave_idle(40 * MIB)
        first.do("take", 16 * MIB)
        self.assertEqual(self.idle(first), 240 * MIB)

    def test_a_block_that_goes_to_the_driver_counts_as_a_wait_so_the_next_request_needs_none(self) -> None:
        for reason in ("turns", "export"):
            with self.subTest(reason):
                # This holder keeps its blocks in spite of the turns.
                asker, holder = self.start("preloaded"), self.start("preloaded", GPUMEM_FREE="deferred")
                if reason == "turns":
                    self.pass_to_and_fro(asker, holder)
                    asker.do("free")
                    self.gpumem("trim")
                asker.do("take", MIB)
                asker.do("take", 4 * MIB)
                asker.do("export")
                asker.do("free_on_stream")
                asker.do("take", 300 * MIB)
                if reason == "export":
                    asker.do("export")
                asker.do("free", 1)
                holder.leave_idle(self.share(10))
                asker.do("begin_waiting")
                asker.do("take", self.observer.free_bytes() + self.share(5))
                asker.do("end_waiting")
                self.assertEqual([asker.finish(), holder.finish()], ["", ""])
