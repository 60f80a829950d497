"""Each operation in float64, written from its documented formula. It uses nothing of pixfuse.

Integer results are clamped but not rounded, as inside a fused chain.
"""

import importlib
import pkgutil

from .picture import LOWEST, OPERATIONS, WHITE, Picture, run

__all__ = ["LOWEST", "OPERATIONS", "WHITE", "Picture", "run"]

for _family in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_family.name}")
