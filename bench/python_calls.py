"""What a small call costs from Python: 4x4 pixels to 2x2, on the CPU."""

from __future__ import annotations

import statistics
import timeit
from argparse import Namespace

import numpy as np
import torch

import pixfuse

from . import machine
from .results import Latency, Run, Timing

_LIMIT_US = 10
_CALLS = 1000
_FORMS = {
    "a pipeline, with out=": "pipeline(src, out=out)",
    "a pipeline": "pipeline(src)",
    "a function": "resize(src, width=2, height=2)",
}


def run(options: Namespace) -> Run:
    names = {"pipeline": pixfuse.Pipeline("resize width=2 height=2"), "resize": pixfuse.resize}
    latencies = []
    for framework, wrap in (("NumPy", np.asarray), ("PyTorch", torch.from_numpy)):
        src, out = (wrap(np.zeros((side, side, 3), np.uint8)) for side in (4, 2))
        for title, call in _FORMS.items():
            timer = timeit.Timer(call, globals=names | {"src": src, "out": out})
            us = statistics.median(timer.repeat(options.repeats, _CALLS)) / _CALLS * 1e6
            latencies.append(
                Latency(name=framework, title=title, limit_us=_LIMIT_US, timing=Timing(us=us))
            )
    facts = machine.describe("cpu", with_peers=True)
    return Run(kind="calls", command=options.command, machine=facts, rows=[], latencies=latencies)
