"""Array arithmetic in CuPy with its device and pinned pools off, checked against NumPy."""

import sys

try:
    import cupy
    import numpy
except ImportError as error:
    print(error)
    sys.exit(77)

if not cupy.is_available():
    print("no GPU")
    sys.exit(77)

cupy.cuda.set_allocator(None)
cupy.cuda.set_pinned_memory_allocator(None)

generator = numpy.random.default_rng(1)
for size in [1_000, 300_000, 50_000] * 10:
    host = generator.integers(0, 1 << 20, size)
    result = cupy.asnumpy(cupy.sort(cupy.asarray(host) * 3) * 5)
    if not numpy.array_equal(result, numpy.sort(host) * 15):
        sys.exit(f"wrong result for {size} elements")
    print(size, result.sum())
