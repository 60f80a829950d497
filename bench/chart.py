"""The README's chart: for every row, the best peer's time over ours."""

from __future__ import annotations

import math
from collections.abc import Iterator
from html import escape

from .results import Run, standing
from .tables import number

_PANEL, _LABELS, _BARS, _LINE, _TOP = 440, 215, 140, 15, 52
_WON, _LOST = "#2b6cb0", "#c05621"


def _text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{more}>{escape(words)}</text>'


def _panel(run: Run, left: int) -> Iterator[str]:
    standings = [standing(row, row["listed"]) for row in run["rows"]]
    # Logarithmic and starting from 1x, so that a loss points the other way.
    logs = [0, *(math.log(s.ratio) for s in standings if s.ratio)]
    scale = _BARS / max(max(logs) - min(logs), 1)
    even = left + _LABELS + 8 - min(logs) * scale
    hardware = run["machine"].get("GPU") or run["machine"]["CPU"].split(",")[0]
    yield _text(left + 10, _TOP - 12, hardware, ' font-weight="bold"')
    for place, (row, s) in enumerate(zip(run["rows"], standings, strict=True)):
        y = _TOP + place * _LINE
        length = math.log(s.ratio or 1) * scale
        yield _text(left + _LABELS, y + 10, row["title"], ' text-anchor="end"')
        yield (
            f'<rect x="{even + min(length, 0):.0f}" y="{y + 1}" width="{abs(length):.0f}" '
            f'height="11" fill="{_WON if length > 0 else _LOST}"/>'
        )
        label = f"{number(s.ratio, 'x')} {s.peer.split()[0]}" if s.ratio else "no result"
        yield _text(even + max(length, 0) + 4, y + 10, label)
    yield f'<path d="M{even:.0f} {_TOP}v{len(standings) * _LINE}" stroke="#555"/>'


def draw(runs: list[Run]) -> str:
    width = (_PANEL + 30) * len(runs)
    height = _TOP + _LINE * max(len(run["rows"]) for run in runs) + 10
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="sans-serif" font-size="11" fill="#222">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        _text(10, 20, "The peer's time over pixfuse's (log scale)", ' font-size="14"'),
    ]
    for place, run in enumerate(runs):
        lines += _panel(run, place * (_PANEL + 30))
    return "\n".join([*lines, "</svg>\n"])
