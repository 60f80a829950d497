"""The library's folders depend on each other in one direction."""

import re
from pathlib import Path

import pytest

SOURCES = Path(__file__).parents[2] / "src"
MAY_INCLUDE = {
    "api": {"ops", "cpu", "gpu", "plan", "core"},
    "ops": {"gpu", "plan", "core"},
    "cpu": {"plan", "core"},
    "gpu": {"plan", "core"},
    "plan": {"core"},
    "core": set(),
    "io": set(),
}


@pytest.mark.parametrize("folder", sorted(p.name for p in SOURCES.iterdir() if p.is_dir()))
def test_a_folder_includes_only_from_those_below_it(folder):
    allowed = MAY_INCLUDE[folder] | {folder}
    upward = [
        f"{path.relative_to(SOURCES)} includes from {other}"
        for path in (SOURCES / folder).rglob("*.*")
        for other in re.findall(r'#include "(\w+)/', path.read_text())
        if other not in allowed
    ]
    assert upward == []
