"""Every operation of the catalogue, beside its counterparts in NPP, torchvision and OpenCV."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from functools import partial

import pixfuse

from .. import compare, machine, session, tables
from ..contenders import Entries
from ..frames import Batch
from ..results import FIVE_COLORS, FIVE_MEMBERS, OURS, RowResult, Run, faults
from ..runner import Runner
from ..workloads import Workload
from . import npp, opencv, vision
from .cases import Case, cases

_PEERS: dict[str, list[Callable[[str, Workload, Batch], Entries]]] = {
    "gpu": [npp.entries, vision.entries],
    "cpu": [opencv.entries, vision.entries],
}
_PATIENCE_US = 15_000


def _choose(device: str, words: str) -> list[Case]:
    every = cases(device == "gpu")
    known = {case.op for case in every}
    if missing := [op.name for op in pixfuse.operations() if op.name not in known]:
        raise SystemExit(f"bench: add {', '.join(missing)} to bench/operations/cases.py")
    chosen = set(words.split(",")) if words else known
    if unknown := chosen - known:
        raise SystemExit(f"bench: no operation or chain is named {', '.join(sorted(unknown))}")
    if FIVE_COLORS in chosen:
        chosen.update(FIVE_MEMBERS)
    return [case for case in every if case.op in chosen]


def _measure(runner: Runner, case: Case, device: str) -> RowResult:
    peers = compare.PEERS[device] + [partial(entries, case.name) for entries in _PEERS[device]]
    (measured,) = runner.measure([(case.work, peers)])
    session.show(case.name, measured)
    return RowResult(
        name=case.name, title=case.kind, target=1, versus="", listed=measured, awkward=None
    )


def run(runner: Runner, options: Namespace) -> tuple[Run, bool]:
    """The results, and whether all of our calls worked."""
    chosen = _choose(options.device, options.ops)
    runner.patience_us = _PATIENCE_US
    steps = [partial(_measure, runner, case, options.device) for case in chosen]
    # The recipes come last, but have the most kernels to compile.
    works = [case.work for case in reversed(chosen)]
    rows = session.measure_all(runner, works, steps)
    facts = machine.describe(options.device, with_peers=True)
    made = Run(kind="operations", command=options.command, machine=facts, rows=rows, latencies=[])
    print("", tables.machine_line(facts), *tables.operations_parts(made, tables.plain), sep="\n")
    return made, all(name != OURS for _, name, _ in faults(made))
