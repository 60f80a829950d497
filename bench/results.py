"""What a run records, as it is in the JSON files, and what follows from it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypedDict

OURS = "pixfuse"
AWKWARD_LIMIT = 1.25
CLIFF = 3

# The titles of the operations' rows. On a GPU, the first kind should reach a share of the floor.
PER_PIXEL, TRANSCENDENTAL = "per pixel", "transcendental"
LEAST_FLOOR_SHARE = 0.75
# A chain should cost little more than its dearest member.
FIVE_COLORS = "five_colors"
FIVE_MEMBERS = ("brightness", "saturation", "hue", "gamma", "color_cast")
CHAIN_LIMIT = 1.5


class Timing(TypedDict, total=False):
    us: float  # the median; absent if the contender did not run
    spread: tuple[float, float]  # the fastest and the slowest sample
    host_us: float
    starved: bool  # the host's time could not be hidden
    deviation: float
    fault: str


class Measurement(TypedDict):
    shapes: str
    bytes: int
    floor_us: float
    timings: dict[str, Timing]


class RowResult(TypedDict):
    name: str
    title: str
    target: float
    versus: str
    listed: Measurement
    awkward: Measurement | None


class Latency(TypedDict):
    name: str
    title: str
    limit_us: float
    timing: Timing


class Case(TypedDict):
    op: str
    source: str
    distance: float  # our time over the floor
    row: str  # the nearest one,
    of_row: float  # and its distance
    fault: str


class Record(TypedDict):
    """What every JSON file has."""

    kind: str
    command: str
    machine: dict[str, str]


class Run(Record):
    rows: list[RowResult]
    latencies: list[Latency]


class Sweep(Record):
    cases: list[Case]


class Scaling(Record):
    """Timings by a setting, then by workload."""

    threads: dict[str, dict[str, Timing]]
    isas: dict[str, dict[str, Timing]]


class Race(Record):
    """A whole job. Times are for one image, and a name with "draft" decodes at a reduced scale."""

    work: str
    target: float
    timings: dict[str, Timing]


@dataclass(frozen=True)
class Standing:
    """A measurement against its row's target. What cannot be known is None."""

    peer: str
    peer_us: float | None
    ours_us: float | None
    ratio: float | None
    floor_share: float | None
    verdict: str


def standing(row: RowResult, measured: Measurement) -> Standing:
    timings = measured["timings"]
    peers = {n: t for n, t in timings.items() if n != OURS and n.startswith(row["versus"])}
    times = {name: t["us"] for name, t in peers.items() if "us" in t and "fault" not in t}
    if row["versus"] == "memcpy" and measured["floor_us"]:
        times = {"memcpy": measured["floor_us"]}
    peer = min(times, key=times.__getitem__, default="")
    peer_us, ours_us = times.get(peer), timings[OURS].get("us")
    ratio = peer_us / ours_us if peer_us and ours_us else None
    if "fault" in timings[OURS]:
        verdict, ratio = "WRONG" if ours_us else "FAILED", None
    elif not ratio or not peer_us:
        verdict = "-"
    elif ratio < row["target"]:
        verdict = "no" if ratio >= min(1, row["target"]) else "LOST"
    else:
        # A peer that failed, and was not seen to be slower, might have set a higher bar.
        doubt = any("fault" in t and t.get("us", 0) < peer_us for t in peers.values())
        verdict = "yes?" if doubt or timings.get(peer, {}).get("starved") else "yes"
    share = measured["floor_us"] / ours_us if ours_us and measured["floor_us"] else None
    return Standing(peer, peer_us, ours_us, ratio, share, verdict)


def awkward_factor(row: RowResult) -> float | None:
    """Our time per byte at the awkward size, over that at the listed size."""
    sizes = [size for size in (row["awkward"], row["listed"]) if size and size["bytes"]]
    rates = [s["timings"][OURS]["us"] / s["bytes"] for s in sizes if "us" in s["timings"][OURS]]
    return rates[0] / rates[1] if len(rates) == 2 else None


def faults(run: Run) -> list[tuple[str, str, str]]:
    """The row, the contender and what went wrong."""
    found = [(x["name"], OURS, x["timing"].get("fault", "")) for x in run["latencies"]]
    for row in run["rows"]:
        for label, size in ((row["name"], row["listed"]), (f"{row['name']}*", row["awkward"])):
            if size:
                found += [(label, name, t.get("fault", "")) for name, t in size["timings"].items()]
    return [entry for entry in found if entry[2]]
