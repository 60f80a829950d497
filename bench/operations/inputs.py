"""The numbers and the second images that pixfuse and its peers are all given."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np
import torch

from ..frames import Batch, Frames, Tensor
from ..workloads import Workload

WIDTH, HEIGHT = 1920, 1080
BOX = 320, 180, 1280, 720  # x, y, width and height, in the middle of a frame
PADDING = 32
LETTERBOX, PICTURE = 1280, slice(280, 1000)  # its side, and the rows between its bars
CROP = 224
BLOCK = 8

GAIN, STOPS, GAMMA, CONTRAST, SATURATION, HUE = 1.25, 0.5, 0.8, 1.4, 1.4, 45
BITS, LEVEL, WEIGHT, SHARPNESS, QUALITY = 4, 128, 0.25, 1.8, 50
TINT, SHIFT = (255, 160, 40), 20
LOW, HIGH = 40, 200
EDGE_LOW, EDGE_HIGH = 30, 60
WINDOW, SIGMA, SIGMA_LEVEL = 5, 1.1, 30
JITTER = {"brightness": 0.4, "contrast": 0.4, "saturation": 0.2, "hue": 0.1}
SEPIA = np.array([[0.39, 0.57, 0.04, 9], [0.25, 0.59, 0.07, 4], [0.17, 0.43, 0.13, 0]])
CURVE = np.round(127.5 - 127.5 * np.cos(np.linspace(0, np.pi, 256)))

ANGLE, ZOOM = 15, 1.1
CAMERA = np.array([[1400, 0, 959.5], [0, 1400, 539.5], [0, 0, 1]])
DISTORTION = np.array([-0.25, 0.08, 0.001, -0.001])
PERSPECTIVE = np.array([[1.1, 0.12, -70], [0.02, 1.2, -50], [3e-5, 1e-4, 1]])


def _about_the_middle() -> Any:
    cos, sin = (ZOOM * f(math.radians(ANGLE)) for f in (math.cos, math.sin))
    turn, middle = np.array([[cos, sin], [-sin, cos]]), np.array([WIDTH - 1, HEIGHT - 1]) / 2
    return np.column_stack([turn, middle - turn @ middle])


AFFINE = _about_the_middle()

# For peers that have a general filter: a kernel to correlate with, and its divisor.
KERNELS = {
    "convolve": (np.array([[1, 2, 0], [3, 4, 1], [0, 2, 3]]), 16),
    "sharpen": (np.array([[-1, -1, -1], [-1, 16, -1], [-1, -1, -1]]), 8),
    "emboss": (np.array([[2, 1, 0], [1, 1, -1], [0, -1, -2]]), 1),
}

_SAME, _LUMA = np.eye(3), np.array([0.299, 0.587, 0.114])
# For those that have a colour matrix, with the offsets last.
MATRICES = {
    "brightness": np.column_stack([GAIN * _SAME, np.zeros(3)]),
    "exposure": np.column_stack([2**STOPS * _SAME, np.zeros(3)]),
    "saturation": np.column_stack([SATURATION * _SAME + (1 - SATURATION) * _LUMA, np.zeros(3)]),
    "color_matrix": SEPIA,
    "color_cast": np.column_stack([0.5 * _SAME, 0.5 * np.array(TINT)]),
    "color_temperature": np.column_stack([_SAME, [SHIFT, 0, -SHIFT]]),
}

# For those that have a lookup: one table serves all channels of these operations.
CURVES = ("brightness", "exposure", "gamma", "posterize", "solarize", "lookup")
_LEVELS = np.arange(256)
# Between conversions to HSV and back.
HUE_TABLE = np.stack([_LEVELS + HUE * 256 // 360, _LEVELS, _LEVELS], 1).astype(np.uint8)


def table_of(work: Workload, channels: int = 1) -> Any:
    """What the work makes of each level, as 256 pixels."""
    ramp = np.repeat(_LEVELS.astype(np.uint8), channels).reshape(1, 256, channels)
    return work.pipeline("cpu")(ramp)


@functools.cache
def second_batch(frames: Frames, device: str) -> Batch:
    batch = Batch(frames, device)
    batch.randomize()
    return batch


def pixel_grid(device: str) -> Tensor:
    """The x and y of each pixel of a frame."""
    across, down = (torch.arange(float(side), device=device) for side in (WIDTH, HEIGHT))
    return torch.stack(torch.meshgrid(across, down, indexing="xy"), 2)


@functools.cache
def bent_map(device: str) -> Batch:
    """One map for a whole batch, in gentle waves."""
    batch, grid = Batch(Frames(1, WIDTH, HEIGHT, 2, "f32"), device), pixel_grid(device)
    batch.data[0] = 0.96 * grid + 20 + 16 * torch.sin(grid.flip(2) / 90)
    return batch
