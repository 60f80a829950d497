"""Operations on a pixel's channels together."""

import numpy as np

from .picture import LOWEST, operation


def _order(image):
    return slice(2, None, -1) if image.color in ("bgr", "bgra") else slice(0, 3)


def _rgb(image):
    return image.values[..., _order(image)]


def _with_rgb(image, rgb, **changes):
    values = image.values.copy()
    values[..., _order(image)] = rgb
    return image.becomes(values, **changes)


def _is_gray(image):
    return image.values.shape[2] < 3


def _hexcone(rgb):
    """The hue in turns, the greatest channel, and how far the least is below that."""
    red, green, blue = np.moveaxis(rgb, -1, 0)
    top = rgb.max(-1)
    chroma = top - rgb.min(-1)
    safe = np.where(chroma > 0, chroma, 1)
    sixths = np.select(
        [red == top, green == top],
        [(green - blue) / safe, 2 + (blue - red) / safe],
        4 + (red - green) / safe,
    )
    return sixths / 6 % 1, top, chroma


def _from_hexcone(turns, top, chroma):
    k = (6 * turns[..., None] + (5, 3, 1)) % 6
    return top[..., None] - chroma[..., None] * np.clip(np.minimum(k, 4 - k), 0, 1)


@operation
def hue(image, angle):
    if _is_gray(image):
        return image
    turns, top, chroma = _hexcone(_rgb(image))
    return _with_rgb(image, _from_hexcone(turns + angle / 360, top, chroma))


@operation
def saturation(image, factor, method="gray"):
    if _is_gray(image):
        return image
    rgb, doubtful = _rgb(image), None
    gray = rgb @ (0.2989 if method == "torchvision" else 0.299, 0.587, 0.114)
    if method == "torchvision" and image.dtype in LOWEST:
        near_whole = np.abs(gray - np.rint(gray)) < 1e-7 * image.white
        doubtful = np.broadcast_to(near_whole[..., None], image.values.shape)
        gray = np.floor(gray)
    if method == "hsv":
        _, gray, chroma = _hexcone(rgb)
        factor = np.minimum(factor, np.maximum(gray / np.maximum(chroma, 1e-30), 1))[..., None]
    mixed = gray[..., None] + factor * (rgb - gray[..., None])
    return _with_rgb(image, mixed, doubtful=doubtful)


@operation
def color_matrix(image, matrix):
    matrix = np.reshape(matrix, (3, -1))
    mixed = image.values[..., :3] @ matrix[:, :3].T + matrix[:, 3:].sum(1)
    return image.becomes(np.dstack([mixed, image.values[..., 3:]]))


@operation
def color_cast(image, tint, amount=0.5):
    return image.recolored(image.values + np.multiply(amount, tint - image.values))


@operation
def color_temperature(image, shift):
    return _with_rgb(image, _rgb(image) + np.multiply(shift, (1, 0, -1)))


@operation
def permute_channels(image, order, fill=0):
    filled = np.dstack([image.values, np.full(image.values.shape[:2], fill)])
    return image.becomes(filled[..., list(order)])


@operation
def rgb_to_hsv(image):
    turns, top, chroma = _hexcone(_rgb(image))
    share = np.where(top > 0, chroma / np.where(top > 0, top, 1), 0)
    hsv = [turns * image.white, share * image.white, top]
    return image.becomes(np.dstack([*hsv, image.values[..., 3:]]), color=None)


@operation
def hsv_to_rgb(image):
    turns, share, top = np.moveaxis(image.values[..., :3], -1, 0)
    rgb = _from_hexcone(turns / image.white, top, top * share / image.white)
    return image.becomes(np.dstack([rgb, image.values[..., 3:]]))


@operation
def in_range(image, low=-np.inf, high=np.inf):
    within = (image.values >= np.float32(low)) & (image.values <= np.float32(high))
    return image.becomes(within[..., :3].all(-1, keepdims=True) * float(image.white), color="gray")
