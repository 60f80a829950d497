"""Measurements, which end a chain."""

import numpy as np

from .picture import LOWEST, OPERATIONS, Picture, operation


def _channels(image, per_channel):
    """A row of samples for each result, rounded as they would be stored."""
    values = np.rint(image.values) if image.dtype in LOWEST else image.values
    return values.reshape(-1, values.shape[-1] if per_channel else 1).T


def _statistic(name, result_type):
    def measure(image, per_channel=True):
        results = getattr(np, name)(_channels(image, per_channel), axis=1)
        return Picture(results.reshape(1, 1, -1), result_type(image.dtype))

    OPERATIONS[name] = measure


_statistic("sum", lambda dtype: "i64" if dtype in LOWEST else "f64")
_statistic("min", lambda dtype: dtype)
_statistic("max", lambda dtype: dtype)
_statistic("mean", lambda _: "f64")
_statistic("std", lambda _: "f64")


@operation
def histogram(image, per_channel=True, bins=256, low=None, high=None):
    whole = image.dtype in LOWEST
    low = LOWEST.get(image.dtype, 0) if low is None else low
    high = image.white + whole if high is None else high
    counts = []
    for samples in _channels(image, per_channel):
        inside = samples[(samples >= low) & (samples < high if whole else samples <= high)]
        indices = np.minimum((inside - low) * bins // (high - low), bins - 1)
        counts.append(np.bincount(indices.astype(int), minlength=bins))
    return Picture(np.stack(counts, axis=-1)[None].astype(np.float64), "i64")
