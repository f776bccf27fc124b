"""The program behind multi_stream.csv.xz: a CuPy pipeline that filters and analyses images of many sizes.

One stream uploads images ahead of need, three work on them, and a fifth sums up the results.
CuPy's allocations go to the stream calls of the library named on the command line:

    GPUMEM_TRACE=multi_stream.csv python3 benches/traces/multi_stream.py build/prefix/lib/libgpumem.so
"""

import ctypes
import random
import sys
from collections import deque
from typing import Any

import cupy  # type: ignore[import-not-found, import-untyped, unused-ignore]
import numpy  # type: ignore[import-not-found, unused-ignore]

IMAGES, PREFETCH, IN_FLIGHT = 600, 4, 6
SIDES = (512, 1024, 2048)
BANDS = 3

library = ctypes.CDLL(sys.argv[1])
library.gpumem_last_error.restype = ctypes.c_char_p
library.gpumem_malloc_async.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p]
library.gpumem_free_async.argtypes = [ctypes.c_void_p, ctypes.c_void_p]


def check(status: int) -> None:
    if status:
        raise RuntimeError(library.gpumem_last_error().decode())


def allocate(size: int, _device: int) -> int:
    pointer = ctypes.c_void_p()
    check(library.gpumem_malloc_async(ctypes.byref(pointer), size, cupy.cuda.get_current_stream().ptr))
    return pointer.value or 0


def free(pointer: int, _device: int) -> None:
    """Frees on the current stream, so an array must be dropped under the stream that used it last."""
    check(library.gpumem_free_async(pointer, cupy.cuda.get_current_stream().ptr))


def analyse(image: Any) -> Any:  # noqa: ANN401
    """Splits the image into frequency bands, and returns the summed Gram matrices of their columns."""
    spectrum = cupy.fft.fft2(image)
    gram = None
    for band in range(1, BANDS + 1):
        filtered = spectrum.copy()
        filtered[len(image) >> band :] = 0
        detail = cupy.ascontiguousarray(cupy.fft.ifft2(filtered).real)
        product = detail.T @ detail
        gram = product if gram is None else gram + product
    return gram


def main() -> None:
    choose = random.Random(1).choice
    pixels = numpy.random.default_rng(1).random(max(SIDES) ** 2, dtype=numpy.float32)
    loader, collector, *workers = (cupy.cuda.Stream(non_blocking=True) for _ in range(len(SIDES) + 2))
    # Arrays wait here between streams, each with the event that says it is ready.
    uploaded: deque[Any] = deque()
    analysed: deque[Any] = deque()
    collected: deque[Any] = deque()
    totals: dict[int, Any] = {}

    for step in range(IMAGES + PREFETCH):
        if step < IMAGES:
            rows, columns = choose(SIDES), choose(SIDES)
            with loader:
                uploaded.append(
                    (cupy.asarray(pixels[: rows * columns].reshape(rows, columns)), loader.record())
                )
        if step < PREFETCH:
            continue
        # A cached FFT plan has one work area, so images of one shape must all go to one stream.
        worker = workers[SIDES.index(len(uploaded[0][0]))]
        with worker:
            worker.wait_event(uploaded[0][1])
            analysed.append((analyse(uploaded.popleft()[0]), worker.record()))
        with collector:
            gram, ready = analysed.popleft()
            collector.wait_event(ready)
            totals[len(gram)] = totals[len(gram)] + gram if len(gram) in totals else gram
            del gram
            collected.append(collector.record())
        if len(collected) > IN_FLIGHT:
            collected.popleft().synchronize()

    cupy.cuda.Device().synchronize()
    for side, total in sorted(totals.items()):
        print(side, total[0, 0].get())


if __name__ == "__main__":
    allocator = cupy.cuda.PythonFunctionAllocator(allocate, free)
    cupy.cuda.set_allocator(allocator.malloc)
    main()
    # While `free` can still be called.
    cupy.fft.config.get_plan_cache().clear()
