"""Describes the machine that results come from."""

import contextlib
import ctypes
import datetime
import os
import platform
import re
from pathlib import Path

from .results import Record


def open_gpu() -> Record:
    """Describes the card. It stays open, so that no program pays for waking it."""
    driver = ctypes.CDLL("libcuda.so.1")
    name, version = ctypes.create_string_buffer(256), ctypes.c_int()
    if status := driver.cuInit(0) or driver.cuDeviceGetName(name, len(name), 0):
        raise ValueError(f"cannot use the GPU: CUDA error {status}")
    driver.cuDriverGetVersion(ctypes.byref(version))
    return {"status": "ok", "card": name.value.decode(), "cuda": version.value}


def first_match(path: str, pattern: str) -> str:
    with contextlib.suppress(OSError):
        if found := re.search(pattern, Path(path).read_text()):
            return found[1]
    return "unknown"


def describe(gpu: Record) -> dict[str, str]:
    if gpu["status"] != "ok":
        raise ValueError(f"cannot use the GPU: {gpu['message']}; GPUMEM_GPU=no measures the host backend")
    cuda = int(gpu.get("cuda", 0))
    return {
        "card": str(gpu.get("card", "no GPU (host backend)")),
        "driver": first_match("/proc/driver/nvidia/version", r"\s(\d+\.\d+[.\d]*)\s"),
        "cuda": f"{cuda // 1000}.{cuda % 1000 // 10}" if cuda else "none",
        "cpu": first_match("/proc/cpuinfo", r"model name\s*: (.*)"),
        "cores": str(os.cpu_count()),
        "kernel": platform.release(),
        "date": datetime.datetime.now(datetime.timezone.utc).date().isoformat(),
        "options": " ".join(f"{k}={v}" for k, v in sorted(os.environ.items()) if k.startswith("GPUMEM_")),
    }
