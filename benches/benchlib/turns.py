"""Runs copies of a whole program that take turns, as programs/rounds.hpp describes, and times each."""

import contextlib
import os
import select
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

ANSWER_SECONDS = 60


class ProgramError(Exception):
    pass


class Copy:
    """One process. After a failure it keeps the reason in `problem` and does nothing more."""

    def __init__(self, command: list[str], settings: dict[str, str], reports: Path) -> None:
        self.reports = reports
        self.problem = ""
        self.wall_seconds = 0.0
        self.round_seconds: list[float] = []
        self.checksums: list[str] = []
        variables = os.environ | settings | {"GPUMEM_INTERNAL_REPORTS": str(reports)}
        with self._turn():
            self.process = subprocess.Popen(
                command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
            )
            self._read_round()

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        start = time.monotonic()
        try:
            yield
        except (ProgramError, BrokenPipeError, subprocess.TimeoutExpired) as error:
            self.problem = str(error)
            self.stop()
        self.wall_seconds += time.monotonic() - start

    def _read_round(self) -> float:
        assert self.process.stdout
        if not select.select([self.process.stdout], [], [], ANSWER_SECONDS)[0]:
            raise ProgramError(f"no answer in {ANSWER_SECONDS} s")
        line = self.process.stdout.readline().decode(errors="replace")
        if not line:
            raise ProgramError(f"ended early with exit status {self.process.wait(ANSWER_SECONDS)}")
        try:
            seconds, checksum = line.split()
            self.checksums.append(checksum)
            return float(seconds)
        except ValueError:
            raise ProgramError(f"printed {line!r}, not a time and a checksum") from None

    def pin(self, core: int) -> None:
        """Moves the main thread alone; the driver's threads stay free to run elsewhere."""
        if not self.problem:
            os.sched_setaffinity(self.process.pid, {core})

    def play_round(self) -> None:
        if not self.problem:
            with self._turn():
                assert self.process.stdin
                self.process.stdin.write(b"\n")
                self.round_seconds.append(self._read_round())

    def finish(self) -> None:
        if not self.problem:
            with self._turn():
                self.process.communicate(timeout=ANSWER_SECONDS)
                if self.process.returncode != 0:
                    raise ProgramError(f"exit status {self.process.returncode}")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def steady_seconds(self) -> float:
        return median(self.round_seconds)

    def reported(self, figure: str) -> int:
        """A count from the reports that libgpumem left; 0 if it left none."""
        whole = (path for path in self.reports.iterdir() if path.suffix != ".partial")
        pairs = (line.split("=") for path in whole for line in path.read_text().splitlines())
        return sum(int(value) for name, value in pairs if name == figure)


def alternate(copies: list[Copy], rounds: int) -> None:
    """The order reverses each round, so that a drift in the machine's speed falls on all alike."""
    for number in range(rounds):
        for copy in copies[:: -1 if number % 2 else 1]:
            copy.play_round()
    for copy in copies:
        copy.finish()
