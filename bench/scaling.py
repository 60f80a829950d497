"""How the CPU's time changes with the threads and with the instruction set."""

from __future__ import annotations

import os
import platform
from argparse import Namespace
from unittest import mock

import pixfuse

from . import machine, native, tables
from .frames import Frames
from .results import OURS, Scaling, Timing
from .rows import ROWS, selector
from .runner import Runner
from .workloads import Crops, Letterbox, Resize, Rotate, Stencil, Workload

_LEVELS = ("c", "neon") if platform.machine() == "aarch64" else ("c", "avx2", "avx512")
_ONE_4K = Frames(1, 3840, 2160)
_THREADED: dict[str, Workload] = {
    "4K, antialiased cubic to 720p": Resize(_ONE_4K, 1280, 720, "cubic", antialias=True),
    "4K, Gaussian 5x5": Stencil(_ONE_4K, "gaussian_blur", 5),
    "4K, rotation": Rotate(_ONE_4K),
    "256 training crops": Crops(Frames(256, 500, 375), 224, 224),
    "letterbox, 32x1080p": Letterbox(Frames(32, 1920, 1080), 640, 640),
    # A tenth of the pixels, and of the batch, to show how the time grows.
    "1216x682, Gaussian 5x5": Stencil(Frames(1, 1216, 682), "gaussian_blur", 5),
    "26 training crops": Crops(Frames(26, 500, 375), 224, 224),
}
_CEILINGS = ("the machine: arithmetic alone", "the machine: memcpy of 128 MiB")


def _ceilings(threads: int) -> dict[str, Timing]:
    """Threads that share cores fall short on the first; the second shows where memory saturates."""
    times = native.output_of([native.build("ceilings.c", ["-pthread"]), str(threads)]).split()
    return {name: Timing(us=float(time)) for name, time in zip(_CEILINGS, times, strict=True)}


def _column(runner: Runner, works: dict[str, Workload], judged: bool) -> dict[str, Timing]:
    return {
        name: runner.measure_ours(work, judged)["timings"][OURS] for name, work in works.items()
    }


def run(runner: Runner, options: Namespace) -> tuple[Scaling, bool]:
    """The results, and whether the outputs were right."""
    counts = sorted({1, min(2, machine.cores()), machine.cores()})
    by_threads = {}
    for count in counts:
        pixfuse.set_threads(count)
        ours = _column(runner, _THREADED, judged=count == counts[-1])
        by_threads[str(count)] = ours | _ceilings(count)

    chosen = selector(options.rows)
    works = {row.name: row.work for row in ROWS["cpu"] if chosen(row.name)}
    by_isa = {}
    for level in _LEVELS:
        with mock.patch.dict(os.environ, PIXFUSE_ISA=level):
            pixfuse.set_threads(options.threads)  # makes a new context, which reads the variable
            if machine.isa() == level:
                # Portable C is far slower, and only there for scale.
                timer = Runner(runner.device, 1) if level == "c" else runner
                by_isa[level] = _column(timer, works, judged=level != "c")

    facts = machine.describe("cpu", with_peers=False)
    made = Scaling(
        kind="scaling", command=options.command, machine=facts, threads=by_threads, isas=by_isa
    )
    print(tables.machine_line(facts), *tables.scaling_parts(made, tables.plain), sep="\n\n")
    columns = [*by_threads.values(), *by_isa.values()]
    return made, not any("fault" in timing for column in columns for timing in column.values())
