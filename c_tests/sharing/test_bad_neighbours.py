"""A neighbour that does not play its part costs a bounded wait, and nothing else."""

import contextlib
import os
import signal
import socket
import unittest

from support import CardTest, Rank, released, serve

ANOTHER_USER = 65534


class BadNeighbours(CardTest):
    def setUp(self) -> None:
        super().setUp()
        self.good, self.asker = self.start_all("preloaded", "linked")
        self.good.leave_idle(self.share(30))

    def ask_too_much(self, listener: socket.socket, reply: bytes) -> None:
        """The request takes the good neighbour's memory, and then fails, whatever the pretender replies."""
        self.asker.do("take", self.share(30))
        self.asker.send("take", self.share(80))
        self.assertIn("out of memory", serve(listener, self.asker, lambda _: reply))
        self.assertEqual(self.idle_of_good(), 0)
        self.asker.do("take", self.share(60))

    def idle_of_good(self) -> int:
        connection = self.connect(self.good)
        connection.send(f"gpumem/1 offer {self.gpu_of(self.good)}".encode())
        return released(connection)

    def stopped_holder(self) -> Rank:
        holder = self.start("preloaded")
        holder.leave_idle(self.share(30))
        holder.process.send_signal(signal.SIGSTOP)
        os.waitpid(holder.pid, os.WUNTRACED)
        return holder

    def test_stopped(self) -> None:
        holder = self.stopped_holder()
        self.asker.leave_idle(self.share(60))
        self.assertIn("out of memory", self.asker.ask("take", self.share(80)))
        holder.process.send_signal(signal.SIGCONT)
        self.eventually(lambda: self.asker.ask("take", self.share(80)) == "ok")

    def test_hung(self) -> None:
        self.pretend(self.good)
        self.asker.do("take", self.share(80))
        self.assertIn("out of memory", self.asker.ask("take", self.share(80)))
        self.assertLess(self.good.free_bytes(), self.share(21))

    def test_killed_before_it_has_replied(self) -> None:
        holder = self.stopped_holder()
        self.asker.send("take", self.share(90))
        self.eventually(lambda: self.idle_of_good() == 0)
        holder.kill()
        self.assertEqual(self.asker.answer(), "ok")
        self.assertNotIn(holder.pid, [pool["pid"] for pool in self.pools()])
        self.assertEqual(list(self.folder.glob(f"{holder.pid}-*")), [])

    def test_cut_off_in_the_middle_of_its_reply(self) -> None:
        self.ask_too_much(self.pretend(self.good), b"gpumem/1 reply 10")

    def test_of_another_version(self) -> None:
        self.ask_too_much(self.pretend(self.good, "gpumem/2"), b"gpumem/2 reply 1 1 1 1 1")

    def test_sending_nonsense(self) -> None:
        self.ask_too_much(self.pretend(self.good), bytes(range(256)) * 4)

    def test_claiming_to_give_what_it_has_not(self) -> None:
        self.ask_too_much(self.pretend(self.good), f"gpumem/1 reply {2**64 - 1} 0 0 0 0".encode())

    def test_a_request_that_is_nonsense_gets_nothing(self) -> None:
        gpu = self.gpu_of(self.good)
        for line in (
            "release",
            f"gpumem/2 release {gpu} 9",
            f"gpumem/1 release {gpu} -1",
            "gpumem/1 offer pinned",
        ):
            connection = self.connect(self.good)
            connection.send(line.encode())
            self.assertEqual(connection.recv(256), b"")
        self.assertEqual(self.idle_of_good(), self.share(30))

    @unittest.skipUnless(os.geteuid() == 0, "only root can act as another user")
    def test_another_user_gets_nothing_even_if_the_folder_lets_them_in(self) -> None:
        for path in (self.folder, *self.folder.glob("*.socket")):
            path.chmod(0o777)
        os.seteuid(ANOTHER_USER)
        try:
            connection = self.connect(self.good)
        finally:
            os.seteuid(0)
        with contextlib.suppress(ConnectionError):
            connection.send(f"gpumem/1 release {self.gpu_of(self.good)} {1 << 60}".encode())
            self.assertEqual(connection.recv(256), b"")
        self.assertEqual(self.idle_of_good(), self.share(30))

    def test_without_a_folder_a_process_says_so_once_and_works(self) -> None:
        variables = {"GPUMEM_INTERNAL_NEIGHBOURS": "/no/such/folder", "GPUMEM_IDLE_SECONDS": "0.1"}
        rank = self.start("preloaded", **variables)
        rank.leave_idle(self.share(30))
        self.eventually(lambda: self.observer.free_bytes() > self.share(60))
        self.assertEqual(rank.ask("take", self.share(80)), "out of memory")
        (line,) = rank.finish().splitlines()
        self.assertIn("not shared with other processes: cannot use /no/such/folder", line)
