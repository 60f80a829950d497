"""Demosaicing."""

from .trial import tried


@tried(channels=(1,))
def demosaic(_):
    return [
        *({"pattern": pattern} for pattern in ("rggb", "grbg", "gbrg", "bggr")),
        {"pattern": "grbg", "method": "directed"},
    ]
