"""A process that runs short gets its neighbours' idle memory."""

from support import MIB, ON_GPU, POOLED_WAYS, CardTest, sim_only


class OnDemand(CardTest):
    def test_ranks_take_turns(self) -> None:
        for way in POOLED_WAYS:
            with self.subTest(way):
                ranks = self.start_all(*[way] * 3)
                for rank in ranks + ranks[:1]:
                    rank.leave_idle(self.share(40))
                self.assertEqual([rank.finish() for rank in ranks], [""] * 3)

    @sim_only
    def test_eight_ranks_of_every_kind_finish_a_hundred_rounds(self) -> None:
        for rank in self.start_all(*POOLED_WAYS * 2) * 100:
            rank.leave_idle(self.share(40))

    def test_the_preload_counts_it_as_free_and_gets_it_for_a_call_that_is_not_pooled(self) -> None:
        holder, asker = self.start_all("linked", "preloaded")
        before = asker.free_bytes()
        holder.do("take", self.share(10))
        holder.leave_idle(self.share(40), kept=1)
        self.assertLess(self.observer.free_bytes(), self.share(51))
        self.assertAlmostEqual(asker.free_bytes(), before - self.share(10), delta=64 * MIB)
        self.assertEqual(self.idle(holder), self.share(40))
        asker.do("create", self.share(70))
        holder.do("free")

    def test_the_asker_does_not_wait_for_its_own_kernel(self) -> None:
        holder = self.start("preloaded")
        cases = [("preloaded", "take"), ("preloaded", "create"), ("linked", "take")]
        # On a GPU, the arena may take longer to map such a block than the kernel may last.
        for way, command in cases + ([] if ON_GPU else [("arena", "take")]):
            with self.subTest(f"{way} {command}"):
                holder.leave_idle(self.share(40))
                asker = self.start(way)
                asker.do("take", MIB)
                asker.do("take_pinned", 16 * MIB)
                asker.leave_idle(64 * MIB, kept=1)
                asker.do("begin_waiting")
                asker.do(command, self.share(62))
                asker.do("end_waiting")
                asker.finish()

    def test_a_new_process_can_start_on_a_card_that_is_full_of_idle_memory(self) -> None:
        holder = self.start("preloaded", GPUMEM_IDLE_LIMIT="none")
        # A real context does not fit. A simulated one does, but the pools' first two blocks do not.
        holder.do("take", MIB)
        holder.leave_idle(self.observer.free_bytes() - (64 * MIB if ON_GPU else 0), kept=1)
        self.start("preloaded").do("take", MIB)
        self.assertEqual(self.idle(holder), 0)

    @sim_only
    def test_so_can_one_whose_context_is_refused(self) -> None:
        holder = self.start("preloaded")
        for way, command in (("preloaded", "start"), ("linked", "select_device")):
            holder.leave_idle(self.share(40))
            newcomer = self.launch(way)
            newcomer.do("refuse_context")
            newcomer.do(command)
            self.assertEqual(self.idle(holder), 0)

    @sim_only
    def test_only_what_is_lacking_is_given_up(self) -> None:
        holder, asker = self.start_all("preloaded", "preloaded")
        for _ in range(4):
            holder.do("take", self.share(10))
        holder.do("free")
        asker.do("take", self.share(65))
        self.assertEqual(self.idle(holder), 3 * self.share(10))

    @sim_only
    def test_what_a_destroyed_graph_had_is_given_up(self) -> None:
        holder, asker = self.start_all("stream", "preloaded")
        holder.do("use_in_graph", self.share(40))
        asker.do("take", self.share(70))

    @sim_only
    def test_so_is_a_large_block_in_the_quarantine(self) -> None:
        for way in ("preloaded", "linked"):
            holder, asker = self.start(way, GPUMEM_DEBUG="poison"), self.start("preloaded")
            holder.leave_idle(self.share(30))
            asker.do("take", self.share(80))
            self.assertEqual([holder.finish(), asker.finish()], ["", ""])

    @sim_only
    def test_nobody_is_asked_because_of_a_limit_or_about_another_gpu(self) -> None:
        holder = self.start("preloaded")
        holder.leave_idle(self.share(40))
        for variables in ({"GPUMEM_LIMIT": "50%"}, {"CUSIM_CARD_FOLDER": ""}):
            asker = self.start("linked", **variables)
            asker.do("take", self.share(40))
            self.assertIn(
                "out of memory", asker.ask("take", self.share(50 if "GPUMEM_LIMIT" in variables else 70))
            )
            asker.kill()
        self.assertEqual(self.idle(holder), self.share(40))

    @sim_only
    def test_two_that_run_out_together_both_get_an_answer(self) -> None:
        ranks = self.start_all("preloaded", "linked")
        for _ in range(20):
            for rank in ranks:
                rank.do("take", self.share(20))
                rank.leave_idle(self.share(20), kept=1)
            # The card has room for one of the two.
            for rank in ranks:
                rank.send("take", self.share(50))
            self.assertEqual([rank.answer() for rank in ranks].count("ok"), 1)
            for rank in ranks:
                rank.do("free")

    def test_the_memory_of_a_process_that_is_ending_is_waited_for(self) -> None:
        holder, asker = self.start_all("preloaded", "preloaded")
        holder.leave_idle(self.share(45))
        assert holder.process.stdin
        holder.process.stdin.close()
        asker.do("take", self.share(70))

    @sim_only
    def test_without_a_thread_a_process_asks_but_does_not_give(self) -> None:
        quiet, sharing = self.start("preloaded", GPUMEM_BACKGROUND="no"), self.start("preloaded")
        sharing.leave_idle(self.share(40))
        quiet.leave_idle(self.share(70))
        quiet.leave_idle(self.share(40))
        self.assertIsNone(quiet.helper())
        self.assertEqual(sharing.ask("take", self.share(70)), "out of memory")
