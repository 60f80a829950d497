"""Measures one workload: sets the contenders up, alternates them, and judges their outputs."""

from __future__ import annotations

import contextlib
import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import torch

from .contenders import PEER_TOLERANCE, Contender, Entries, Judge, Likeness, ours
from .devices import Device, DeviceLostError, Stopwatch
from .frames import Batch
from .results import OURS, Measurement, Timing
from .workloads import Workload

Peers = Callable[[Workload, Batch], Entries]
_FAR_BEHIND = 3


def describe(error: BaseException) -> str:
    lines = str(error).strip().splitlines()
    line = next((line for line in lines if "error:" in line), lines[0] if lines else "")
    return f"{type(error).__name__}: {line}"[:240]


class _Entrant:
    """A contender that has been warmed up, and what its last call returned."""

    def __init__(self, contender: Contender, device: Device) -> None:
        self.contender = contender
        # Not a method: that would make a cycle, and keep the buffers until the next collection.
        self._returned = returned = list[Any]()

        def run() -> None:
            returned.clear()  # so that an allocator can give the same memory again
            returned.append(contender.run())

        self.watch = device.warm_up(run)

    def images(self) -> Any:
        return self.contender.read(self._returned[0])


class _Trial:
    """One workload's source and contenders. One that fails is recorded and dropped."""

    def __init__(self, runner: Runner, work: Workload, peers: Iterable[Peers]) -> None:
        self._device, self._barred, self._work = runner.device, runner.barred, work
        self._timings: dict[str, Timing] = {}
        self._entrants: dict[str, _Entrant] = {}
        self._src, dst = Batch(work.src, self._device.name), Batch(work.dst, self._device.name)
        work.draw(self._src)
        self._enter(OURS, partial(ours, work, self._src, dst))
        dst.randomize()  # what is judged must come from the timed calls
        for library in peers:
            for name, set_up in library(work, self._src):
                self._enter(name, set_up)
        self._nbytes = work.nbytes
        copy, self._copied = self._device.copy(self._nbytes)
        self._copy = self._device.warm_up(copy)

    @contextlib.contextmanager
    def _attempt(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._timings[name]["fault"] = describe(error)
            self._entrants.pop(name, None)
        try:
            self._device.finish()
        except DeviceLostError as lost:
            self._barred[f"{self._work} {name}"] = str(lost)
            raise

    def _enter(self, name: str, set_up: Callable[[], Contender]) -> None:
        fault = self._barred.get(f"{self._work} {name}")
        self._timings[name] = Timing(fault=fault) if fault else Timing()
        if not fault:
            with self._attempt(name):
                self._entrants[name] = _Entrant(set_up(), self._device)

    def _is_outclassed(self, watch: Stopwatch, patience_us: float) -> bool:
        """Whether a peer has taken long enough, and is too far behind for noise to matter."""
        ours, times = self._entrants.get(OURS), watch.samples or [watch.host_us]
        if not ours or not ours.watch.samples:
            return False
        return sum(times) > patience_us and min(times) > _FAR_BEHIND * ours.watch.median

    def take_turns(self, round_: int, patience_us: float) -> None:
        self._device.sample(self._copy)
        order = deque(self._entrants.items())
        order.rotate(round_)
        for name, entrant in order:
            watch = entrant.watch
            if not self._is_outclassed(watch, patience_us):
                with self._attempt(name):
                    self._device.sample(watch)
            elif not watch.samples:
                # The warm call stands in. On a GPU its time is the host's, and a lower bound.
                watch.samples.append(watch.host_us)
                watch.starved += self._device.name != "cpu"

    def _judge(self, judge: Judge, name: str, entrant: _Entrant) -> None:
        timing = self._timings[name]
        if entrant.contender.is_random:
            return
        if name != OURS:
            timing["deviation"] = round(judge.deviation(entrant.contender, entrant.images()), 4)
            if timing["deviation"] > PEER_TOLERANCE:
                timing["fault"] = f"deviates by {timing['deviation']:.2f}"
        elif fault := judge.fault_of_ours(entrant.images()):
            timing["fault"] = fault

    def _new_judge(self, is_redrawn: bool) -> Judge:
        if self._work.has_answer:
            return Judge(self._work, self._src)
        if is_redrawn:
            self._entrants[OURS].watch.call()
        return Likeness(self._work, self._src, self._entrants[OURS].images())

    def judge(self) -> None:
        """The timed outputs first. Then the source is redrawn for those that need waves."""
        if not self._work.has_answer and OURS not in self._entrants:
            return
        for on_waves in (False, True):
            group = {n: e for n, e in self._entrants.items() if e.contender.own_grid == on_waves}
            if not group:
                continue
            if on_waves:
                self._src.draw_waves()
            judge = self._new_judge(on_waves)
            for name, entrant in group.items():
                with self._attempt(name):
                    if on_waves:
                        entrant.watch.call()
                    self._judge(judge, name, entrant)

    def result(self) -> Measurement:
        for name, entrant in self._entrants.items():
            watch, timing = entrant.watch, self._timings[name]
            timing["us"] = round(watch.median, 2)
            timing["spread"] = round(min(watch.samples), 2), round(max(watch.samples), 2)
            timing["host_us"] = round(watch.host_us, 1)
            if 2 * watch.starved > len(watch.samples):
                timing["starved"] = True
        return Measurement(
            shapes=f"{self._work.src} to {self._work.dst}",
            bytes=self._nbytes,
            floor_us=round(self._copy.median * self._nbytes / self._copied, 2),
            timings=self._timings,
        )


class Runner:
    """`barred` holds, by workload and name, the contenders that have taken the GPU down."""

    def __init__(self, device: Device, repeats: int) -> None:
        self.device, self.repeats = device, repeats
        self.barred: dict[str, str] = {}
        self.patience_us = math.inf  # with a peer that is far behind

    def measure(
        self, lineups: Iterable[tuple[Workload, list[Peers]]], judged: bool = True
    ) -> list[Measurement]:
        """The workloads share their rounds, so that the machine's drift is the same for all."""
        trials = [_Trial(self, work, peers) for work, peers in lineups]
        for round_ in range(self.repeats):
            for trial in trials:
                trial.take_turns(round_, self.patience_us)
        for trial in trials if judged else []:
            trial.judge()
        return [trial.result() for trial in trials]

    def measure_ours(self, work: Workload, judged: bool) -> Measurement:
        return self.measure([(work, [])], judged)[0]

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
