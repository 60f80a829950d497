"""Measures one workload: sets the contenders up, alternates them, and judges their outputs."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from .contenders import PEER_TOLERANCE, Contender, Entries, Judge, ours
from .devices import Device, DeviceLostError, Stopwatch
from .frames import Batch
from .results import OURS, Measurement, Timing
from .workloads import Workload

Peers = Callable[[Workload, Batch], Entries]


def describe(error: BaseException) -> str:
    lines = str(error).strip().splitlines()
    line = next((line for line in lines if "error:" in line), lines[0] if lines else "")
    return f"{type(error).__name__}: {line}"[:240]


@dataclass
class _Entrant:
    contender: Contender
    timing: Timing
    watch: Stopwatch = None  # type: ignore[assignment]
    returned: Any = None

    def run(self) -> None:
        self.returned = None  # so that an allocator can give the same memory again
        self.returned = self.contender.run()

    def images(self) -> Any:
        return self.contender.read(self.returned)


class Runner:
    """`barred` holds, by workload and name, the contenders that have taken the GPU down."""

    def __init__(self, device: Device, repeats: int) -> None:
        self.device, self.repeats = device, repeats
        self.barred: dict[str, str] = {}

    @contextlib.contextmanager
    def _attempt(self, work: Workload, name: str, timing: Timing) -> Iterator[None]:
        """Records a contender's failure, so that the others go on."""
        try:
            try:
                yield
            except Exception as error:
                timing["fault"] = describe(error)
            self.device.finish()
        except DeviceLostError as lost:
            self.barred[f"{work} {name}"] = str(lost)
            raise

    def _enter(
        self, work: Workload, entries: Entries, timings: dict[str, Timing]
    ) -> dict[str, _Entrant]:
        entrants = {}
        for name, set_up in entries:
            timing = timings[name] = Timing()
            if f"{work} {name}" in self.barred:
                timing["fault"] = self.barred[f"{work} {name}"]
                continue
            with self._attempt(work, name, timing):
                entrant = _Entrant(set_up(), timing)
                entrant.watch = self.device.warm_up(entrant.run)
                entrants[name] = entrant
        return entrants

    def _alternate(self, work: Workload, entrants: dict[str, _Entrant], copy: Stopwatch) -> None:
        names = list(entrants)
        for _ in range(self.repeats):
            self.device.sample(copy)
            for name in names:
                if "fault" not in entrants[name].timing:
                    with self._attempt(work, name, entrants[name].timing):
                        self.device.sample(entrants[name].watch)
            names = names[1:] + names[:1]
        for entrant in entrants.values():
            watch, timing = entrant.watch, entrant.timing
            if "fault" not in timing:
                timing["us"] = round(watch.median, 2)
                timing["spread"] = round(min(watch.samples), 2), round(max(watch.samples), 2)
                timing["host_us"] = round(watch.host_us, 1)
                if 2 * watch.starved > self.repeats:
                    timing["starved"] = True

    def _judge(self, work: Workload, src: Batch, entrants: dict[str, _Entrant]) -> None:
        judge, on_waves = Judge(work, src), False
        for name, entrant in sorted(entrants.items(), key=lambda item: item[1].contender.own_grid):
            timing, contender = entrant.timing, entrant.contender
            if "fault" in timing:
                continue
            with self._attempt(work, name, timing):
                if contender.own_grid:
                    if not on_waves:
                        src.draw_waves()
                        judge, on_waves = Judge(work, src), True
                    entrant.run()
                if name != OURS:
                    timing["deviation"] = round(judge.deviation(contender, entrant.images()), 4)
                    if timing["deviation"] > PEER_TOLERANCE:
                        timing["fault"] = f"deviates by {timing['deviation']:.2f}"
                elif fault := judge.fault_of_ours(entrant.images()):
                    timing["fault"] = fault

    def measure(self, work: Workload, peers: Iterable[Peers], judged: bool = True) -> Measurement:
        src, dst = Batch(work.src, self.device.name), Batch(work.dst, self.device.name)
        src.randomize()

        def entries() -> Entries:
            yield OURS, partial(ours, work, src, dst)
            for library in peers:
                yield from library(work, src)

        timings: dict[str, Timing] = {}
        entrants = self._enter(work, entries(), timings)
        if judged:
            dst.randomize()  # what is judged must come from the timed calls
        nbytes = work.nbytes
        call, copied = self.device.copy(nbytes)
        copy = self.device.warm_up(call)
        self._alternate(work, entrants, copy)
        if judged:
            self._judge(work, src, entrants)
        floor_us = round(copy.median * nbytes / copied, 2)
        shapes = f"{work.src} to {work.dst}"
        return Measurement(shapes=shapes, bytes=nbytes, floor_us=floor_us, timings=timings)

    def compile_ahead(self, works: Iterable[Workload]) -> None:
        """Runs each workload once from a pool of threads, where its kernels compile in parallel."""
        if self.device.name == "cpu":
            return

        def run_once(work: Workload) -> None:
            # A failure comes again when the workload is measured, and is reported then.
            with contextlib.suppress(Exception):
                src, dst = Batch(work.src, self.device.name), Batch(work.dst, self.device.name)
                src.randomize()
                ours(work, src, dst).run()

        with ThreadPoolExecutor(min(16, len(os.sched_getaffinity(0)))) as pool:
            list(pool.map(run_once, works))
        self.device.finish()
        torch.cuda.empty_cache()
