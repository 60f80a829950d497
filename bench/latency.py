"""The rows that are matters of the host, timed by host_calls.c."""

from __future__ import annotations

import functools
import tempfile

from . import native
from .results import OURS, Latency, Measurement, RowResult, Timing
from .runner import describe

# Each has a title, a limit in microseconds, and where host_calls.c's output has it.
_POINTS = {
    "L1": ("1080p f32 to 512x512, call and wait", 50, "warm later"),
    "L2": ("its first call, cold kernel cache", 1e6, "cold first"),
    "L3": ("its first call, warm kernel cache", 20e3, "warm first"),
    "L4": ("a CPU call, 4x4 to 2x2", 2, f"cpu {OURS}"),
}
NAMES = {"gpu": ("G20", "L1", "L2", "L3"), "cpu": ("L4",)}


def _times(
    mode: str, with_npp: bool = False, environment: dict[str, str] | None = None
) -> dict[str, float]:
    flags = [*native.pixfuse_flags(), *(native.npp_flags() if with_npp else []), "-lm"]
    lines = native.output_of([native.build("host_calls.c", flags), mode], environment)
    return {name: float(time) for name, time in map(str.split, lines.splitlines())}


@functools.cache
def _frame_times() -> dict[str, dict[str, float]]:
    """Two processes share a new kernel cache. NVRTC has one of its own, which is turned off."""
    with tempfile.TemporaryDirectory() as cache:
        environment = {"PIXFUSE_CACHE_DIR": cache, "CUDA_CACHE_DISABLE": "1"}
        return {state: _times("frame", environment=environment) for state in ("cold", "warm")}


def _point(name: str) -> Latency:
    title, limit_us, place = _POINTS[name]
    process, key = place.split()
    try:
        timing = Timing(us=(_times("cpu") if process == "cpu" else _frame_times()[process])[key])
    except (OSError, RuntimeError) as error:
        timing = Timing(fault=describe(error))
    return Latency(name=name, title=title, limit_us=limit_us, timing=timing)


def _small_gpu_call(with_peers: bool) -> RowResult:
    timings: dict[str, Timing] = {}
    # If the run with NPP fails, one without it shows whose fault that was.
    for blamed in ("NPP", OURS) if with_peers else (OURS,):
        try:
            times = _times("gpu", with_npp=blamed == "NPP")
        except (OSError, RuntimeError) as error:
            timings[blamed] = Timing(fault=describe(error))
        else:
            timings |= {name: Timing(us=time) for name, time in times.items()}
            break
    listed = Measurement(shapes="1 of 64x64 u8x3 to 32x32", bytes=0, floor_us=0, timings=timings)
    title = "host time of a call, 64x64 to 32x32"
    return RowResult(name="G20", title=title, target=1, versus="", listed=listed, awkward=None)


def measure(names: list[str], with_peers: bool) -> tuple[list[RowResult], list[Latency]]:
    rows = [_small_gpu_call(with_peers)] if "G20" in names else []
    return rows, [_point(name) for name in names if name in _POINTS]
