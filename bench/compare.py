"""The main run: each row beside its peers."""

from __future__ import annotations

from argparse import Namespace
from functools import partial

from . import latency, machine, peers_cpu, peers_npp, peers_torch, session, tables
from .results import OURS, RowResult, Run, faults
from .rows import ROWS, Row, selector
from .runner import Peers, Runner

PEERS: dict[str, list[Peers]] = {
    "gpu": [peers_npp.entries, peers_torch.entries],
    "cpu": [peers_cpu.entries, peers_torch.entries],
}


def _measure(runner: Runner, row: Row, options: Namespace) -> RowResult:
    peers = [] if options.ours_only else PEERS[options.device]
    lineups = [(row.work, peers)]
    if options.awkward:
        lineups.append((row.awkward, peers if options.awkward_peers else []))
    listed, *awkward = runner.measure(lineups)
    for name, measured in zip((row.name, f"{row.name}*"), (listed, *awkward), strict=False):
        session.show(name, measured)
    return RowResult(
        name=row.name,
        title=row.title,
        target=row.target,
        versus=row.versus,
        listed=listed,
        awkward=awkward[0] if awkward else None,
    )


def run(runner: Runner, options: Namespace) -> tuple[Run, bool]:
    """The results, and whether all of our outputs were right."""
    chosen = selector(options.rows)
    rows = [row for row in ROWS[options.device] if chosen(row.name)]
    names = [name for name in latency.NAMES[options.device] if chosen(name)]
    if options.ours_only and not options.rows:
        names = []
    if not rows and not names:
        raise SystemExit(f"bench: no {options.device} row is named {options.rows}")
    works = [row.work for row in rows] + [row.awkward for row in rows if options.awkward]
    steps = [partial(_measure, runner, row, options) for row in rows]
    results = session.measure_all(runner, works, steps)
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
