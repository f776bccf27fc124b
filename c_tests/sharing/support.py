"""Ranks on one card, in a folder of the test's own. CMakeLists.txt sets the variables."""

import contextlib
import fcntl
import json
import os
import select
import socket
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

ON_GPU = os.environ["PLATFORM"] == "gpu"
MIB = 1 << 20
PATIENCE_SECONDS = 30
NO_GPU = 77
FIRST_PID, LAST_PID = 1, 1 << 22

sim_only = unittest.skipIf(ON_GPU, "a GPU would add nothing")

# How a rank allocates: its argument, and its environment.
PRELOADED = {"LD_PRELOAD": os.environ["PRELOAD"]}
WAYS: dict[str, tuple[str, dict[str, str]]] = {
    "cuda": ("driver", {}),
    "preloaded": ("driver", PRELOADED),
    "arena": ("driver", PRELOADED | {"GPUMEM_POOL": "arena"}),
    "linked": ("linked", {}),
    "stream": ("stream", {}),
}
POOLED_WAYS = ("preloaded", "arena", "linked", "stream")


class Rank:
    """A running rank.c."""

    def __init__(self, way: str, environment: dict[str, str]) -> None:
        argument, variables = WAYS[way]
        self.process = subprocess.Popen(
            [os.environ["RANK"], argument],
            env=environment | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
        )
        self.pid = self.process.pid

    def send(self, command: str, number: int = 0) -> None:
        assert self.process.stdin
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(f"{command} {number}\n".encode())

    def answer(self) -> str:
        assert self.process.stdout
        assert select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0], "the rank hangs"
        line = self.process.stdout.readline().decode().strip()
        if not line:
            self.finish()
            raise AssertionError("the rank has ended")
        return line

    def ask(self, command: str, number: int = 0) -> str:
        self.send(command, number)
        return self.answer()

    def do(self, command: str, number: int = 0) -> None:
        answer = self.ask(command, number)
        assert answer == "ok", f"{command} {number}: {answer}"

    def leave_idle(self, size: int, kept: int = 0) -> None:
        """`kept` is the number of earlier blocks that stay live."""
        self.do("take", size)
        self.do("free", kept)

    def free_bytes(self) -> int:
        return int(self.ask("info").split()[0])

    def helper(self) -> Path | None:
        """The helper thread's folder in /proc."""
        threads = Path(f"/proc/{self.pid}/task").iterdir()
        return next((thread for thread in threads if (thread / "comm").read_text() == "gpumem\n"), None)

    def finish(self) -> str:
        """Lets it return from main, and gives what it wrote to stderr."""
        errors = self.process.communicate(timeout=PATIENCE_SECONDS)[1].decode()
        if self.process.returncode == NO_GPU:
            raise unittest.SkipTest("no GPU")
        assert self.process.returncode == 0, f"the rank ended with {self.process.returncode}: {errors}"
        return errors

    def kill(self) -> None:
        with self.process:
            self.process.kill()


class CardTest(unittest.TestCase):
    """`observer` runs on CUDA alone, and so sees what the driver has."""

    observer: Rank
    card: str
    total: int

    @classmethod
    def setUpClass(cls) -> None:
        card = tempfile.TemporaryDirectory()
        cls.addClassCleanup(card.cleanup)
        cls.card = card.name
        cls.observer = Rank("cuda", cls.on_card())
        cls.addClassCleanup(cls.observer.kill)
        try:
            cls.observer.do("start")
        except unittest.SkipTest:
            print("skipped: there is no GPU")
            raise
        cls.total = int(cls.observer.ask("info").split()[1])

    @classmethod
    def on_card(cls) -> dict[str, str]:
        return {**os.environ, "CUSIM_CARD_FOLDER": cls.card, "CUSIM_CAPACITY": "1G"}

    def setUp(self) -> None:
        # A socket's path must be short.
        folder = tempfile.TemporaryDirectory(dir="/tmp")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = self.on_card() | {"GPUMEM_INTERNAL_NEIGHBOURS": folder.name}

    def share(self, percent: int) -> int:
        return self.total * percent // 100 // (2 * MIB) * (2 * MIB)

    def launch(self, way: str, **variables: str) -> Rank:
        """Nothing goes back with time, unless the test says so."""
        rank = Rank(way, self.environment | {"GPUMEM_IDLE_SECONDS": "1000"} | variables)
        self.addCleanup(rank.kill)
        return rank

    def start_all(self, *ways: str, **variables: str) -> list[Rank]:
        ranks = [self.launch(way, **variables) for way in ways]
        for rank in ranks:
            rank.send("start")
        for rank in ranks:
            self.assertEqual(rank.answer(), "ok")
        return ranks

    def start(self, way: str, **variables: str) -> Rank:
        return self.start_all(way, **variables)[0]

    def gpumem(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        command = [os.environ["COMMAND"], *arguments]
        return subprocess.run(
            command,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )

    def pools(self) -> list[dict[str, Any]]:
        return list(json.loads(self.gpumem("ps", "--json").stdout)["pools"])

    def idle(self, rank: Rank, kind: str = "device") -> int:
        (pool,) = (pool for pool in self.pools() if (pool["pid"], pool["kind"]) == (rank.pid, kind))
        return int(pool["idle_bytes"])

    def gpu_of(self, rank: Rank) -> str:
        return next(self.folder.glob(f"{rank.pid}-*.GPU-*")).suffix[1:]

    def connect(self, rank: Rank) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.addCleanup(connection.close)
        connection.settimeout(PATIENCE_SECONDS)
        connection.connect(str(next(self.folder.glob(f"{rank.pid}-*.socket"))))
        return connection

    def request(self, rank: Rank, memory: str = "") -> socket.socket:
        """Asks for everything, as a neighbour would, without waiting for the reply."""
        connection = self.connect(rank)
        connection.send(f"gpumem/1 release {memory or self.gpu_of(rank)} {1 << 60}".encode())
        return connection

    def pretend(self, beside: Rank, version: str = "gpumem/1", pid: int = FIRST_PID) -> socket.socket:
        """Makes a neighbour whose socket the test serves. Neighbours are asked in the order of `pid`."""
        entry = os.open(self.folder / f"{pid}-1.{self.gpu_of(beside)}", os.O_CREAT | os.O_WRONLY)
        self.addCleanup(os.close, entry)
        fcntl.flock(entry, fcntl.LOCK_EX)
        os.write(entry, f"{version} entry 0 {MIB} {MIB} pretender\n".encode())
        listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.addCleanup(listener.close)
        listener.bind(str(self.folder / f"{pid}-1.socket"))
        listener.listen(64)
        return listener

    def eventually(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline, "it never came true")
            time.sleep(0.02)


def serve(listener: socket.socket, asker: Rank, reply_to: Callable[[bytes], bytes]) -> str:
    """Replies to each request until the asker has an answer to its command, and gives that answer."""
    assert asker.process.stdout
    watched = [listener.fileno(), asker.process.stdout.fileno()]
    while listener.fileno() in select.select(watched, [], [], PATIENCE_SECONDS)[0]:
        with listener.accept()[0] as caller, contextlib.suppress(ConnectionError):
            caller.send(reply_to(caller.recv(256)))
    return asker.answer()


def released(request: socket.socket) -> int:
    return int(request.recv(256).split()[2])
