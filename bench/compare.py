"""The main run: each row beside its peers."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from argparse import Namespace
from pathlib import Path
from typing import NoReturn

from . import latency, machine, native, peers_cpu, peers_npp, peers_torch, tables
from .devices import DeviceLostError
from .results import OURS, Measurement, RowResult, Run, faults
from .rows import ROWS, Row, selector
from .runner import Peers, Runner

_PEERS: dict[str, list[Peers]] = {
    "gpu": [peers_npp.entries, peers_torch.entries],
    "cpu": [peers_cpu.entries, peers_torch.entries],
}
_STATE = "PIXFUSE_BENCH_STATE"


def _restart(done: list[RowResult], barred: dict[str, str]) -> NoReturn:
    """A faulted CUDA context cannot be revived, so a new process takes the remaining rows."""
    with tempfile.NamedTemporaryFile("w", suffix=".json", delete=False) as state:
        json.dump([done, barred], state)
    native.scratch().cleanup()
    sys.stdout.flush()
    os.execve(sys.executable, sys.orig_argv, os.environ | {_STATE: state.name})


def _show(name: str, measured: Measurement) -> None:
    def entry(contender: str) -> str:
        timing = measured["timings"][contender]
        remark = timing.get("fault", "waited for the host" if timing.get("starved") else "")
        return f"{contender} {tables.number(timing.get('us'))}" + f" ({remark})" * bool(remark)

    times = "; ".join(map(entry, measured["timings"]))
    print(f"{name}: floor {tables.number(measured['floor_us'])}; {times}", flush=True)


def _measure(runner: Runner, row: Row, options: Namespace) -> RowResult:
    peers = [] if options.ours_only else _PEERS[options.device]
    lineups = [(row.work, peers)]
    if options.awkward:
        lineups.append((row.awkward, peers if options.awkward_peers else []))
    listed, *awkward = runner.measure(lineups)
    for name, measured in zip((row.name, f"{row.name}*"), (listed, *awkward), strict=False):
        _show(name, measured)
    return RowResult(
        name=row.name,
        title=row.title,
        target=row.target,
        versus=row.versus,
        listed=listed,
        awkward=awkward[0] if awkward else None,
    )


def _measure_all(runner: Runner, rows: list[Row], options: Namespace) -> list[RowResult]:
    done: list[RowResult] = []
    is_restart = _STATE in os.environ
    if is_restart:
        state = Path(os.environ.pop(_STATE))
        done, runner.barred = json.loads(state.read_text())
        state.unlink()
    barred_before = len(runner.barred)
    try:
        if not is_restart:
            awkward = [row.awkward for row in rows if options.awkward]
            runner.compile_ahead([row.work for row in rows] + awkward)
        for row in rows[len(done) :]:
            done.append(_measure(runner, row, options))
    except DeviceLostError as lost:
        if is_restart and len(runner.barred) == barred_before:
            raise
        print(f"the GPU faulted ({lost}); going on in a new process")
        _restart(done, runner.barred)
    return done


def run(runner: Runner, options: Namespace) -> tuple[Run, bool]:
    """The results, and whether all of our outputs were right."""
    chosen = selector(options.rows)
    rows = [row for row in ROWS[options.device] if chosen(row.name)]
    names = [name for name in latency.NAMES[options.device] if chosen(name)]
    if options.ours_only and not options.rows:
        names = []
    if not rows and not names:
        raise SystemExit(f"bench: no {options.device} row is named {options.rows}")
    results = _measure_all(runner, rows, options)
    calls, latencies = latency.measure(names, with_peers=not options.ours_only)
    facts = machine.describe(options.device, with_peers=not options.ours_only)
    made = Run(
        kind=options.device,
        command=options.command,
        machine=facts,
        rows=results + calls,
        latencies=latencies,
    )
    print("\n" + tables.summary(made))
    return made, all(name != OURS for _, name, _ in faults(made))
