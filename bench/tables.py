"""A run as tables, for the terminal and for Markdown."""

from __future__ import annotations

from collections.abc import Callable

from .results import (
    AWKWARD_LIMIT,
    CHAIN_LIMIT,
    CLIFF,
    FIVE_COLORS,
    FIVE_MEMBERS,
    LEAST_FLOOR_SHARE,
    OURS,
    PER_PIXEL,
    TRANSCENDENTAL,
    Case,
    Race,
    RowResult,
    Run,
    Scaling,
    Sweep,
    Timing,
    awkward_factor,
    faults,
    standing,
)

Table = list[list[str]]
Style = Callable[[Table, int], str]
_MOST_NOTES = 8


def number(value: float | None, suffix: str = "") -> str:
    """To three figures, or whole."""
    if value is None:
        return "-"
    decimals = 0 if abs(value) >= 99.95 else 1 if abs(value) >= 9.995 else 2
    return f"{value:,.{decimals}f}{suffix}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def rows_table(run: Run, titles: bool) -> Table:
    """With a line of its own for an awkward size at which peers were timed."""
    table = [["Row", "Workload", "Best peer", "Peer us", "Ours us", "Ratio", "Target", "Met"]]
    table[0] += ["Of floor", "Awkward"]
    for row in run["rows"]:
        factor, odd = awkward_factor(row), row["awkward"]
        awkward = number(factor) + "!" * (factor is not None and factor > AWKWARD_LIMIT)
        if odd and "fault" in odd["timings"][OURS]:
            awkward = "WRONG" if factor else "FAILED"
        sizes = [(row["name"], row["title"], row["listed"], awkward)]
        if odd and len(odd["timings"]) > 1:
            sizes.append((row["name"] + "*", "at the awkward size", odd, ""))
        for name, title, measured, last in sizes:
            s = standing(row, measured)
            line = [name, title, s.peer or "-", number(s.peer_us), number(s.ours_us)]
            line += [number(s.ratio, "x"), f"{row['target']:.2g}x", s.verdict]
            table.append([*line, percent(s.floor_share), last])
    return table if titles else [[line[0], *line[2:]] for line in table]


def latency_table(run: Run) -> Table:
    what = "4x4 to 2x2" if run["kind"] == "calls" else "Through the C interface"
    table = [["Row", what, "Ours us", "Limit us", "Met"]]
    for entry in run["latencies"]:
        time, limit = entry["timing"].get("us"), entry["limit_us"]
        verdict = "FAILED" if time is None else "yes" if time < limit else "no"
        table.append([entry["name"], entry["title"], number(time), number(limit), verdict])
    return table


def plain(table: Table, words: int = 2) -> str:
    """The first `words` columns are aligned left, and the others right."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if place < words else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(line, widths, strict=True))
        ).rstrip()
        for line in table
    )


def markdown(table: Table, words: int = 2) -> str:
    rule = ["---" if place < words else "---:" for place in range(len(table[0]))]
    lines = [f"| {' | '.join(line)} |" for line in table]
    return "\n".join([lines[0], f"|{'|'.join(rule)}|", *lines[1:]])


def notes(run: Run) -> list[str]:
    """One line for each distinct fault, ours first. A star marks the awkward size."""
    rows: dict[tuple[str, str], dict[str, None]] = {}
    for row, name, fault in sorted(faults(run), key=lambda entry: entry[1] != OURS):
        rows.setdefault((name.split()[0], fault), {})[row] = None
    return [f"{name} in {' '.join(where)}: {fault}" for (name, fault), where in rows.items()]


def sweep_parts(sweep: Sweep, style: Style) -> list[str]:
    """Each operation's distances from the floor, the worst ten cases, and any that failed."""
    ran = sorted((c for c in sweep["cases"] if not c["fault"]), key=lambda c: -c["distance"])

    def over_row(case: Case) -> float | None:
        return case["distance"] / case["of_row"] if case["of_row"] else None

    by_op = [["Operation", "Nearest row", "Its distance", "Least", "Median", "Most", "Cliffs"]]
    for op in dict.fromkeys(case["op"] for case in ran):
        own = [case for case in ran if case["op"] == op]
        distances = (number(own[place]["distance"]) for place in (-1, len(own) // 2, 0))
        cliffs = f"{sum((over_row(case) or 0) > CLIFF for case in own)} of {len(own)}"
        by_op.append([op, own[0]["row"], number(own[0]["of_row"]), *distances, cliffs])
    worst = [["Worst ten", "Source", "Distance", "Over its row's"]]
    worst += [[c["op"], c["source"], number(c["distance"]), number(over_row(c))] for c in ran[:10]]
    parts = [style(by_op, 2), style(worst, 2)]
    if failed := [case for case in sweep["cases"] if case["fault"]]:
        first = "{op} of {source}: {fault}".format(**failed[0])
        parts.append(f"{len(failed)} cases failed, such as {first}")
    return parts


def _flags(row: RowResult, on_gpu: bool) -> list[str]:
    s = standing(row, row["listed"])
    flags = [s.verdict] if s.verdict.isupper() else []
    if on_gpu and s.floor_share and s.floor_share < LEAST_FLOOR_SHARE:
        flags += {PER_PIXEL: ["slow"], TRANSCENDENTAL: ["maths"]}.get(row["title"], [])
    return flags


def _chain_remark(run: Run) -> list[str]:
    times = {row["name"]: row["listed"]["timings"][OURS].get("us", 0) for row in run["rows"]}
    if not all(times.get(name) for name in (FIVE_COLORS, *FIVE_MEMBERS)):
        return []
    dearest = max(FIVE_MEMBERS, key=times.__getitem__)
    factor = times[FIVE_COLORS] / times[dearest]
    limit = f" The limit is {CHAIN_LIMIT}." * ("GPU" in run["machine"])
    return [f"{FIVE_COLORS} takes {factor:.2f} times as long as {dearest}, its dearest.{limit}"]


def operations_parts(run: Run, style: Style) -> list[str]:
    """The table, and a list of what was won, flagged or went wrong."""
    table = [
        ["Operation", "Source", "Best peer", "Peer us", "Ours us", "Ratio", "Of floor", "Flag"]
    ]
    flagged: dict[str, list[str]] = {}
    ratios = []
    for row in run["rows"]:
        s, flags = standing(row, row["listed"]), _flags(row, "GPU" in run["machine"])
        source = row["listed"]["shapes"].split(" to ")[0].removesuffix(" hwc")
        line = [row["name"], source, s.peer or "-", number(s.peer_us), number(s.ours_us)]
        table.append([*line, number(s.ratio, "x"), percent(s.floor_share), ", ".join(flags)])
        ratios += [s.ratio] if s.ratio else []
        for flag in flags:
            flagged.setdefault(flag, []).append(row["name"])
    won = sum(ratio >= 1 for ratio in ratios)
    remarks = [f"pixfuse is the fastest in {won} of the {len(ratios)} rows that have a peer."]
    remarks += [f"{flag}: {', '.join(names)}." for flag, names in flagged.items()]
    remarks += _chain_remark(run) + notes(run)
    return [style(table, 3), "\n".join(f"- {remark}" for remark in remarks)]


def scaling_parts(scaling: Scaling, style: Style) -> list[str]:
    def cell(timing: Timing, ideal: float | None = None) -> str:
        if "fault" in timing:
            return timing["fault"]
        return number(timing["us"]) + (f" ({percent(ideal / timing['us'])})" if ideal else "")

    threads, isas = scaling["threads"], scaling["isas"]
    by_threads = [["Us (efficiency), by threads", *threads]]
    for name, alone in threads["1"].items():
        cells = (cell(column[name], alone.get("us", 0) / int(n)) for n, column in threads.items())
        by_threads.append([name, *cells])
    by_isa = [["Us, by PIXFUSE_ISA", *isas]]
    by_isa += [[name, *(cell(column[name]) for column in isas.values())] for name in isas["c"]]
    return [style(by_threads, 1), style(by_isa, 1)]


def race_parts(race: Race, style: Style) -> list[str]:
    """Each contender's speed, and each of our forms' over each peer's."""
    times = {name: timing["us"] for name, timing in race["timings"].items() if "us" in timing}
    ours = [name for name in times if name.startswith(OURS)]
    table = [["Contender", "Images/s", "Slowest", "Fastest", *(f"Lead of {name}" for name in ours)]]
    for name, us in times.items():
        rates = [number(1e6 / time) for time in (us, *reversed(race["timings"][name]["spread"]))]
        leads = ["" if name in ours else number(us / times[own], "x") for own in ours]
        table.append([name, *rates, *leads])
    remarks = [f"{race['work']}. The target is a lead of {race['target']:g}x."]
    remarks += [f"{name}: {t['fault']}" for name, t in race["timings"].items() if "fault" in t]
    return [style(table, 1), "\n".join(f"- {remark}" for remark in remarks)]


def machine_line(machine: dict[str, str]) -> str:
    return "; ".join(v if key in ("GPU", "CPU") else f"{key} {v}" for key, v in machine.items())


def summary(run: Run) -> str:
    parts = [machine_line(run["machine"])]
    if run["rows"]:
        parts.append(plain(rows_table(run, titles=False)))
    if run["latencies"]:
        parts.append(plain(latency_table(run)))
    remarks = notes(run)
    parts += [remark[:200] for remark in remarks[:_MOST_NOTES]]
    if len(remarks) > _MOST_NOTES:
        parts.append(f"and {len(remarks) - _MOST_NOTES} more faults, shown above")
    return "\n".join(parts)
