"""Warps."""

import numpy as np

from .trial import LARGER, SMALLER, tried

# Its digits keep every position away from a tie between two pixels.
TURN = np.array([[0.8713, -0.4139, 9.2371], [0.3917, 1.1273, -6.1719]])


@tried(
    keeps_constant=False,
    per_image=[
        {"matrix": [TURN, TURN * 0.7, TURN[::-1]], "fill": [1, 128, 255]},
        {"matrix": [TURN] * 3, "width": [5, 50, 20], "height": [40, 3, 20]},
    ],
)
def warp_affine(like):
    return [
        *({"matrix": TURN, **edge} for edge in like.edges),
        {"matrix": TURN, "filter": "nearest", **LARGER},
        {"matrix": TURN.ravel(), "filter": "cubic", "inverse": True, **like.edges[0]},
        {"matrix": np.vstack([TURN, (0, 0, 1)]), "filter": "cubic", **like.edges[3], **SMALLER},
    ]
