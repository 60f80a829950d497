"""Looks for cliffs: our distance from the floor over operation, type, channels, layout and size."""

from __future__ import annotations

import itertools
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

from pixfuse import Pipeline

from . import machine, tables
from .frames import WHITE, Frames
from .results import OURS, Case, Sweep
from .rows import ROWS
from .runner import Runner
from .workloads import Brightness, Resize, Rotate, Stencil, Workload

# A GPU case has about this many source bytes, enough to fill the chip. A CPU case has one frame's
# worth of pixels.
_GPU_BYTES = 96e6
_SIZES = ((224, 224, False), (1920, 1080, False), (1917, 1079, True))


@dataclass(frozen=True)
class _Chain(Workload):
    """Any chain that reads all of its source. It has no answer, since the sweep judges none."""

    text: str
    dtype: str = ""

    @cached_property
    def dst(self) -> Frames:
        shape = self.pipeline("cpu").output_shape((self.src.height, self.src.width, 1))
        height, width, _ = shape
        assert isinstance(height, int) and isinstance(width, int)
        return replace(self.src, width=width, height=height, dtype=self.dtype or self.src.dtype)

    def pipeline(self, device: str) -> Pipeline:
        return Pipeline(self.text)


def _scaled(src: Frames, factor: float, kind: str, antialias: bool = False) -> Workload:
    return Resize(src, round(src.width * factor), round(src.height * factor), kind, antialias)


def _letterbox(src: Frames) -> Workload:
    side = src.width * 2 // 3
    return _Chain(src, f"letterbox width={side} height={side} antialias=false normalize", "f32")


# Each operation, and its nearest GPU and CPU rows.
_OPERATIONS: dict[str, tuple[Callable[[Frames], Workload], str, str]] = {
    "brightness": (Brightness, "G1", "C1"),
    "normalize": (partial(_Chain, text="normalize mean=0.45 std=0.22", dtype="f32"), "G1", "C1"),
    "flip": (partial(_Chain, text="flip"), "G1", "C1"),
    "pad": (partial(_Chain, text="pad left=9 top=9 right=9 bottom=9 border=reflect"), "G1", "C1"),
    "equalize": (partial(_Chain, text="equalize"), "G1", "C1"),
    "nearest-up": (partial(_scaled, factor=2, kind="nearest"), "G7", "C6"),
    "linear-down": (partial(_scaled, factor=2 / 3, kind="linear"), "G2", "C2b"),
    "cubic-up": (partial(_scaled, factor=1.6, kind="cubic"), "G4", "C2c"),
    "antialiased": (partial(_scaled, factor=0.23, kind="cubic", antialias=True), "G6a", "C3b"),
    "letterbox": (_letterbox, "G16", "C11a"),
    "rotate": (Rotate, "G14", "C10"),
    "convolve": (partial(Stencil, op="convolve", size=3), "G8", "C9a"),
    "box": (partial(Stencil, op="box_blur", size=5), "G11b", "C8a"),
    "gaussian": (partial(Stencil, op="gaussian_blur", size=5), "G13", "C8b"),
    "median": (partial(Stencil, op="median_blur", size=3), "G12", "C7b"),
}


def _sources(on_gpu: bool) -> Iterator[Frames]:
    forms = ((1, "hwc"), (3, "hwc"), (4, "hwc"), (3, "chw"), (4, "chw"))
    for dtype, (channels, layout), size in itertools.product(WHITE, forms, _SIZES):
        width, height, padded = size
        one = Frames(1, width, height, channels, dtype, layout, padded)
        count = _GPU_BYTES / one.nbytes if on_gpu else 1920 * 1080 / (width * height)
        yield replace(one, count=round(count))


def run(runner: Runner, options: Namespace) -> tuple[Sweep, bool]:
    """The results, and whether every case ran."""
    names = options.ops.split(",") if options.ops else list(_OPERATIONS)
    if unknown := set(names) - set(_OPERATIONS):
        raise SystemExit(f"bench: no {', '.join(unknown)}; choose from {', '.join(_OPERATIONS)}")
    on_gpu = options.device == "gpu"
    rows = {row.name: row.work for row in ROWS[options.device]}
    nearest = {name: _OPERATIONS[name][1] if on_gpu else _OPERATIONS[name][2] for name in names}
    works = {name: list(map(_OPERATIONS[name][0], _sources(on_gpu))) for name in names}
    # Neighbours in this order differ in operation, so that threads seldom wait for one kernel.
    across = itertools.chain(*zip(*works.values(), strict=True))
    runner.compile_ahead([*across, *(rows[row] for row in set(nearest.values()))])

    def distance(work: Workload) -> tuple[float, str]:
        measured = runner.measure_ours(work, judged=False)
        timing = measured["timings"][OURS]
        return round(timing.get("us", 0) / measured["floor_us"], 2), timing.get("fault", "")

    cases = []
    for name, row in nearest.items():
        of_row, _ = distance(rows[row])
        for work in works[name]:
            own, fault = distance(work)
            source = str(work.src)
            case = Case(op=name, source=source, distance=own, row=row, of_row=of_row, fault=fault)
            cases.append(case)
            print(f"{name} {source}: {fault or own}", flush=True)
    facts = machine.describe(options.device, with_peers=False)
    made = Sweep(kind="sweep", command=options.command, machine=facts, cases=cases)
    print("", tables.machine_line(facts), *tables.sweep_parts(made, tables.plain), sep="\n")
    return made, not any(case["fault"] for case in cases)
