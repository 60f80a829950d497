"""Makes the tables of docs/performance.md, and the chart, from docs/performance/*.json."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from . import chart, tables
from .results import Run

_MARK = "<!-- `python -m bench report` writes everything from here to the next comment. -->"
_END = "<!-- End of the generated part. -->"
_HEADINGS = {
    "gpu": "GPU",
    "cpu": "CPU",
    "operations": "Every operation",
    "loader": "The loader",
    "command": "The command",
    "calls": "A small call from Python",
    "scaling": "Threads and instruction sets",
    "sweep": "Sweep",
}


def _run_parts(run: Run) -> list[str]:
    parts = [tables.markdown(tables.rows_table(run, titles=True), 3)] if run["rows"] else []
    if run["latencies"]:
        parts.append(tables.markdown(tables.latency_table(run), 2))
    if notes := tables.notes(run):
        parts.append("\n".join(f"- {note}" for note in notes))
    return parts


def _section(record: Any, link: str) -> list[str]:
    kind, facts = record["kind"], record["machine"]
    parts = [
        f"## {_HEADINGS[kind]}: {facts.get('GPU') or facts['CPU']}",
        f"{tables.machine_line(facts)}.\n`{record['command']}` ([data]({link})).",
    ]
    if kind == "scaling":
        return parts + tables.scaling_parts(record, tables.markdown)
    if kind == "operations":
        return parts + tables.operations_parts(record, tables.markdown)
    if kind in ("loader", "command"):
        return parts + tables.race_parts(record, tables.markdown)
    if kind == "sweep":
        return parts + tables.sweep_parts(record, tables.markdown)
    return parts + _run_parts(record)


def write(docs: Path) -> None:
    folder, page = docs / "performance", docs / "performance.md"
    records = {path.name: json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))}
    if not records:
        raise SystemExit(f"bench: {folder} has no JSON files; make them with --json")
    sections, charted = [], []
    for kind in _HEADINGS:
        names = [name for name, record in records.items() if record["kind"] == kind]
        names.sort(key=lambda name: "GPU" not in records[name]["machine"])
        for name in names:
            sections += _section(records[name], f"{folder.name}/{name}")
        if kind in ("gpu", "cpu"):
            charted += [records[name] for name in names if records[name].get("rows")][:1]
    if charted:
        (folder / "chart.svg").write_text(chart.draw(charted))
        sections.insert(0, f"![The peer's time over ours, for each row]({folder.name}/chart.svg)")
    before, rest = page.read_text().split(_MARK)
    _, after = rest.split(_END)
    page.write_text(before + "\n\n".join([_MARK, *sections, _END]) + after)
