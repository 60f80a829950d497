"""Operations that follow from an image's own levels."""

import numpy as np

from .picture import LOWEST, operation


def _equalize_levels(levels, method):
    counts = np.bincount(levels.ravel(), minlength=256)
    if method == "opencv":
        above = np.cumsum(counts) - counts[levels.min()]
        return np.rint(255 * above / above[-1])[levels] if above[-1] else levels
    step = (levels.size - counts[levels.max()]) // 255
    if step == 0:
        return levels
    return np.minimum((np.cumsum(counts) - counts + step // 2) // step, 255)[levels]


def _colors(image):
    return image.values[..., :-1] if image.has_alpha else image.values


def _gray(image, weights):
    return _colors(image) @ (weights[::-1] if image.color in ("bgr", "bgra") else weights)


@operation
def equalize(image, luma=False, method="pillow"):
    level = image.white / 255
    if luma and _colors(image).shape[-1] == 3:
        thousandths = _gray(image, (299, 587, 114))
        levels = np.clip((thousandths / level + 500) // 1000, 0, 255).astype(int)
        change = _equalize_levels(levels, method) * level - thousandths / 1000
        return image.recolored(image.values + change[..., None])
    levels = np.clip(np.rint(image.values * 255 / image.white), 0, 255).astype(int)
    planes = [_equalize_levels(plane, method) for plane in np.moveaxis(levels, -1, 0)]
    return image.recolored(np.dstack(planes) * image.white / 255)


def _mean_gray(image):
    if _colors(image).shape[-1] != 3:
        return _colors(image).mean()
    gray = _gray(image, (2989, 5870, 1140))
    return (gray // 10000 if image.dtype in LOWEST else gray / 10000).mean()


@operation
def contrast(image, factor, center=None):
    center = _mean_gray(image) if center is None else np.asarray(center)
    return image.recolored(center + factor * (image.values - center))


@operation
def autocontrast(image, per_channel=True):
    measured, axes = (image.values, (0, 1)) if per_channel else (_colors(image), None)
    low, span = measured.min(axes), np.ptp(measured, axes)
    stretched = image.white * (image.values - low) / np.where(span > 0, span, 1)
    return image.recolored(np.where(span > 0, stretched, image.values))


@operation
def standardize(image, per_channel=True):
    axes = (0, 1) if per_channel else None
    mean, std = image.values.mean(axes), image.values.std(axes)
    return image.becomes((image.values - mean) / np.where(std > 0, std, 1), dtype="f32")
