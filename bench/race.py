"""Whole jobs, timed by the clock on the wall, in turns."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable

from .results import Timing

# A job may give back a check of its output, which is made outside the timing.
Job = Callable[[], Callable[[], None] | None]


def _once(job: Job) -> float:
    start = time.perf_counter()
    check = job()
    seconds = time.perf_counter() - start
    if check:
        check()
    return seconds


def run(jobs: dict[str, Job], images: int, repeats: int, warm_up: bool) -> dict[str, Timing]:
    """Each one's microseconds for an image. One that fails is named, and the others go on."""
    samples: dict[str, list[float]] = {name: [] for name in jobs}
    faults = {}
    for turn in range(-warm_up, repeats):
        for name in [name for name in jobs if name not in faults]:
            try:
                seconds = _once(jobs[name])
            except Exception as error:
                faults[name] = f"{type(error).__name__}: {error}"[:200]
                continue
            samples[name] += [seconds / images * 1e6] * (turn >= 0)
            print(
                f"{name}: {images / seconds:,.0f} images/s" + " (untimed)" * (turn < 0), flush=True
            )
    return {
        name: Timing(fault=faults[name])
        if name in faults
        else Timing(us=statistics.median(times), spread=(min(times), max(times)))
        for name, times in samples.items()
    }
