"""Lists of calls: recorded traces, and seeded random ones in the shapes of real programs."""

import csv
import lzma
import math
from collections import defaultdict, deque
from pathlib import Path
from random import Random
from typing import NamedTuple

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30


class Call(NamedTuple):
    block: int
    size: int  # 0 for a free
    stream: int


class Workload:
    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.live: dict[int, Call] = {}
        self.live_bytes = self.peak_bytes = 0

    def allocate(self, size: int, stream: int = 0) -> int:
        call = Call(len(self.calls), max(size, 1), stream)
        self.calls.append(call)
        self.live[call.block] = call
        self.live_bytes += call.size
        self.peak_bytes = max(self.peak_bytes, self.live_bytes)
        return call.block

    def free(self, block: int, stream: int | None = None) -> None:
        made = self.live.pop(block)
        self.live_bytes -= made.size
        self.calls.append(Call(block, 0, made.stream if stream is None else stream))

    def finish(self) -> "Workload":
        """Frees what is left, so that the calls can be repeated."""
        for block in list(self.live):
            self.free(block)
        return self


def recorded(path: Path) -> Workload:
    work, blocks = Workload(), {}
    with lzma.open(path, "rt") as lines:
        for row in csv.DictReader(lines):
            if row["Action"] == "allocate":
                blocks[row["Pointer"]] = work.allocate(int(row["Size"]), int(row["Stream"], 16))
            elif row["Action"] == "free":
                work.free(blocks.pop(row["Pointer"]), int(row["Stream"], 16))
    return work.finish()


def log_uniform(random: Random, low: int, high: int) -> int:
    return int(math.exp(random.uniform(math.log(low), math.log(high))))


def temporaries(work: Workload, random: Random, stream: int = 0) -> None:
    """The small, short-lived blocks that make up most of a program's calls."""
    for block in [work.allocate(log_uniform(random, 8, MIB), stream) for _ in range(random.randint(1, 6))]:
        work.free(block)


def phases(work: Workload, random: Random) -> None:
    """Each phase fills memory with arrays of its own scale, and a few of them outlive it."""
    for _ in range(8):
        scale, arrays = log_uniform(random, 8 * MIB, 512 * MIB), []
        while work.live_bytes < 6 * GIB:
            arrays.append(work.allocate(log_uniform(random, scale // 4, scale)))
            temporaries(work, random)
        for _ in range(200):
            temporaries(work, random)
        random.shuffle(arrays)
        for block in arrays[len(arrays) // 20 :]:
            work.free(block)


def growth(work: Workload, random: Random) -> None:
    """Buffers are replaced by slightly larger ones, which never fit the holes that the old ones leave."""
    buffers = [work.allocate(log_uniform(random, 8 * MIB, 32 * MIB)) for _ in range(48)]
    for _ in range(60):
        for index, old in enumerate(buffers):
            buffers[index] = work.allocate(work.live[old].size + random.randint(1, 2 * MIB))
            work.free(old)
            temporaries(work, random)


def lifetimes(work: Workload, random: Random) -> None:
    """Sizes and lifetimes are unrelated, so small survivors are scattered among large holes."""
    due = defaultdict(list)
    for step in range(10_000):
        block = work.allocate(log_uniform(random, 256, 128 * MIB))
        due[step + log_uniform(random, 1, 5000)].append(block)
        for block in due.pop(step, []):
            work.free(block)


def training(work: Workload, random: Random) -> None:
    """Weights stay. Activations pile up and are freed in reverse, with a new batch size at each step."""
    layers = [log_uniform(random, 256 * KIB, 4 * MIB) for _ in range(64)]
    for width in layers:
        work.allocate(8 * width)
    for _ in range(20):
        batch, activations = random.randint(16, 64), []
        for width in layers:
            activations.append(work.allocate(batch * width))
            temporaries(work, random)
        for block in reversed(activations):
            gradient = work.allocate(work.live[block].size)
            temporaries(work, random)
            work.free(block)
            work.free(gradient)


def streams(work: Workload, random: Random) -> None:
    """The load moves among eight streams, and a quarter of the blocks are freed on another than their own."""
    queue: deque[int] = deque()
    for _ in range(12):
        busy = random.sample(range(8), 3)
        for _ in range(250):
            stream = random.choice(busy)
            queue.append(work.allocate(log_uniform(random, 64 * KIB, 128 * MIB), stream))
            temporaries(work, random, stream)
            while work.live_bytes > 4 * GIB:
                work.free(queue.popleft(), stream if random.random() < 0.25 else None)


SHAPES = {shape.__name__: shape for shape in (phases, growth, lifetimes, training, streams)}


def generated(shape: str, seed: int) -> Workload:
    work = Workload()
    SHAPES[shape](work, Random(seed))
    return work.finish()
