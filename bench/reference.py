"""The operations' formulas in float64, on one image with its channels first."""

from __future__ import annotations

import math

import torch

from .frames import Tensor

RADIUS = {"nearest": 0.5, "linear": 1, "cubic": 2, "lanczos": 3}
# Luma's offset and gain, then the weights of V in red, U and V in green, and U in blue.
YUV = {
    "bt601": (16, 255 / 219, 1.596027, -0.391762, -0.812968, 2.017232),
    "bt709": (16, 255 / 219, 1.792741, -0.213249, -0.532909, 2.112402),
    "analog": (0, 1.0, 1.140, -0.394, -0.581, 2.032),
}


def _weights(source: int, output: int, kind: str, antialias: bool, device: str) -> Tensor:
    ratio = source / output
    centres = (torch.arange(output, dtype=torch.float64, device=device) + 0.5) * source / output
    starts = torch.arange(source, dtype=torch.float64, device=device)
    distance = (starts + 0.5 - centres[:, None]).abs()
    x = distance / (max(ratio, 1) if antialias else 1)
    if kind == "nearest":
        weights = (starts == centres.floor()[:, None]).double()
    elif kind == "area":
        weights = ((ratio + 1) / 2 - distance).clamp(0, min(ratio, 1))
    elif kind == "linear":
        weights = (1 - x).clamp(min=0)
    elif kind == "cubic":
        inner, outer = (1.5 * x - 2.5) * x * x + 1, ((-0.5 * x + 2.5) * x - 4) * x + 2
        weights = torch.where(x < 1, inner, outer) * (x < 2)
    else:
        # Not torch.sinc, which on a GPU is compiled at its first call.
        angle = x.clamp(min=1e-9) * math.pi
        weights = 3 * angle.sin() * (angle / 3).sin() / (angle * angle) * (x < 3)
    return weights / weights.sum(1, keepdim=True)


def resize(image: Tensor, width: int, height: int, kind: str, antialias: bool) -> Tensor:
    down = _weights(image.shape[1], height, kind, antialias, image.device)
    across = _weights(image.shape[2], width, kind, antialias, image.device)
    return down @ image @ across.T


def _windows(image: Tensor, size: int) -> list[Tensor]:
    """The image shifted to each place in a window, row by row, with its edges replicated."""
    _, height, width = image.shape
    padded = torch.nn.functional.pad(image[None], [size // 2] * 4, mode="replicate")[0]
    return [padded[:, j : j + height, i : i + width] for j in range(size) for i in range(size)]


def convolve(image: Tensor, kernel: list[list[float]]) -> Tensor:
    """With the kernel mirrored, and scaled to sum to 1."""
    weights = [weight for row in kernel for weight in row]
    total = torch.zeros(image.shape, dtype=image.dtype, device=image.device)
    for window, weight in zip(_windows(image, len(kernel)), reversed(weights), strict=True):
        total.add_(window, alpha=weight)
    return total / sum(weights)


def median(image: Tensor, size: int) -> Tensor:
    """Each pass of a bubble sort takes out the largest; the last pass takes the median."""
    rest = _windows(image.float(), size)
    for _ in range(size * size // 2 + 1):
        largest = rest.pop()
        for place, window in enumerate(rest):
            rest[place], largest = torch.minimum(window, largest), torch.maximum(window, largest)
    return largest.double()


def warp(image: Tensor, matrix: list[list[float]]) -> Tensor:
    """Linear, with black outside. `matrix` goes from the source to the output."""
    _, height, width = image.shape
    (a, b, c), (d, e, f) = matrix
    across = torch.arange(width, dtype=torch.float64, device=image.device) - c
    down = torch.arange(height, dtype=torch.float64, device=image.device)[:, None] - f
    x, y = (e * across - b * down) / (a * e - b * d), (a * down - d * across) / (a * e - b * d)
    total = torch.zeros_like(image)
    for row in (y.floor(), y.floor() + 1):
        for column in (x.floor(), x.floor() + 1):
            inside = (row >= 0) & (row < height) & (column >= 0) & (column < width)
            taps = image[:, row.clamp(0, height - 1).long(), column.clamp(0, width - 1).long()]
            total += taps * ((1 - (x - column).abs()) * (1 - (y - row).abs()) * inside)
    return total


def yuv_to_rgb(image: Tensor, standard: str) -> Tensor:
    black, gain, red_v, green_u, green_v, blue_u = YUV[standard]
    y, u, v = (image[0] - black) * gain, image[1] - 128, image[2] - 128
    return torch.stack([y + red_v * v, y + green_u * u + green_v * v, y + blue_u * u]).clamp(0, 255)
