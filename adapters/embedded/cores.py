"""How many threads to compute on. llama.cpp's threads wait for each other, so one too many slows them all."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

CONTAINER_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    limits = [psutil.cpu_count(logical=False) or os.cpu_count() or 1]
    with suppress(AttributeError):  # macOS has no affinity.
        limits.append(len(psutil.Process().cpu_affinity()))
    with suppress(OSError, ValueError):  # No container, or a quota of "max".
        quota, period = CONTAINER_QUOTA.read_text().split()
        limits.append(int(quota) // int(period))
    return max(1, min(limits))
