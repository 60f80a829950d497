"""Measurements, which end a chain."""

from .levels import BOTH_WAYS
from .trial import TRIALS, Trial, tried

for _name in ("sum", "min", "max", "mean", "std"):
    TRIALS[_name] = Trial(lambda _: BOTH_WAYS, keeps_constant=_name != "sum", ends_chain=True)


@tried(keeps_constant=False, ends_chain=True)
def histogram(like):
    some = {"bins": 10, "low": like.fill[0], "high": 6 * like.fill[0]}
    return [{}, {**some, "per_channel": False}, {"bins": 3000}]
