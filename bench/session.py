"""Takes a list of rows to its end, even if a contender brings the GPU down."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from . import native, tables
from .devices import DeviceLostError
from .results import Measurement, RowResult
from .runner import Runner
from .workloads import Workload

_STATE = "PIXFUSE_BENCH_STATE"


def _restart(done: list[RowResult], barred: dict[str, str]) -> NoReturn:
    """A faulted CUDA context cannot be revived, so a new process takes the remaining rows."""
    with tempfile.NamedTemporaryFile("w", suffix=".json", delete=False) as state:
        json.dump([done, barred], state)
    native.scratch().cleanup()
    sys.stdout.flush()
    os.execve(sys.executable, sys.orig_argv, os.environ | {_STATE: state.name})


def show(name: str, measured: Measurement) -> None:
    def entry(contender: str) -> str:
        timing = measured["timings"][contender]
        remark = timing.get("fault", "waited for the host" if timing.get("starved") else "")
        return f"{contender} {tables.number(timing.get('us'))}" + f" ({remark})" * bool(remark)

    times = "; ".join(map(entry, measured["timings"]))
    print(f"{name}: floor {tables.number(measured['floor_us'])}; {times}", flush=True)


def measure_all(
    runner: Runner, works: list[Workload], steps: Sequence[Callable[[], RowResult]]
) -> list[RowResult]:
    """Compiles our kernels for `works`, and takes the steps."""
    done: list[RowResult] = []
    is_restart = _STATE in os.environ
    if is_restart:
        state = Path(os.environ.pop(_STATE))
        done, runner.barred = json.loads(state.read_text())
        state.unlink()
    barred_before = len(runner.barred)
    try:
        if not is_restart:
            runner.compile_ahead(works)
        for step in steps[len(done) :]:
            done.append(step())
    except DeviceLostError as lost:
        if is_restart and len(runner.barred) == barred_before:
            raise
        print(f"the GPU faulted ({lost}); going on in a new process")
        _restart(done, runner.barred)
    return done
