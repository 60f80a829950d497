"""A JPEG round trip. Its formula is in whole numbers, as whole matrices here."""

import numpy as np

from .picture import operation

LUMA = """16 11 10 16 24 40 51 61  12 12 14 19 26 58 60 55  14 13 16 24 40 57 69 56
    14 17 22 29 51 87 80 62  18 22 37 56 68 109 103 77  24 35 55 64 81 104 113 92
    49 64 78 87 103 121 120 101  72 92 95 98 112 100 103 99"""
CORNER = [[17, 18, 24, 47], [18, 21, 26, 66], [24, 26, 56, 99], [47, 66, 99, 99]]
TABLES = np.array(LUMA.split(), int).reshape(8, 8), np.pad(CORNER, (0, 4), constant_values=99)
TO_YCC = np.array([[0.299, 0.587, 0.114], [-0.16874, -0.33126, 0.5], [0.5, -0.41869, -0.08131]])
TO_RGB = np.array([[1, 0, 1.402], [1, -0.34414, -0.71414], [1, 1.772, 0]])


def _dct_matrix():
    k, n = np.indices((8, 8))
    cosines = np.where(k, np.sqrt(2), 1) * np.cos((2 * n + 1) * k * np.pi / 16)
    sizes = np.rint(8192 * np.abs(cosines)).astype(int)
    # libjpeg's factors are sums of rounded ones, which leaves these a unit off.
    for row, size, used in [
        (3, 2260, 2259),
        (3, 11363, 11362),
        (1, 6436, 6437),
        (5, 6436, 6437),
        (5, 11363, 11362),
        (5, 2260, 2261),
        (6, 10703, 10704),
    ]:
        sizes[row, sizes[row] == size] = used
    return sizes * np.sign(cosines).astype(int)


DCT = _dct_matrix()


def _rounded(values, bits):
    return (values + (1 << bits - 1)) >> bits


def _filled(plane, rows, columns):
    return np.pad(plane, [(0, -plane.shape[0] % rows), (0, -plane.shape[1] % columns)], "edge")


def _round_trip(plane, table, quality):
    percent = 5000 // quality if quality < 50 else 200 - 2 * quality
    steps = np.clip((table * percent + 50) // 100, 1, 255)
    whole = _filled(plane, 8, 8)
    blocks = whole.reshape(len(whole) // 8, 8, -1, 8).swapaxes(1, 2) - 128
    eightfold = _rounded(DCT @ _rounded(blocks @ DCT.T, 11), 15)
    kept = np.sign(eightfold) * ((np.abs(eightfold) + 4 * steps) // (8 * steps)) * steps
    blocks = _rounded(_rounded(DCT.T @ kept, 11) @ DCT, 18) + 128
    return np.clip(blocks, 0, 255).swapaxes(1, 2).reshape(whole.shape)


def _enlarged(plane, axis, linear):
    """Four times too large."""
    at = np.arange(2 * plane.shape[axis])
    beside = at // 2 + (at % 2 * 2 - 1) * linear
    return 3 * plane.take(at // 2, axis) + plane.take(beside, axis, mode="clip")


def _chroma_round_trip(plane, quality, linear):
    height, width = plane.shape
    whole = _filled(plane, 2, 16)
    sums = whole.reshape(len(whole) // 2, 2, -1, 2).sum((1, 3))
    small = _round_trip((sums + 1 + np.arange(sums.shape[1]) % 2) >> 2, TABLES[1], quality)
    small = small[: (height + 1) // 2, : (width + 1) // 2]
    large = _enlarged(_enlarged(small, 0, linear), 1, linear)[:height, :width]
    return (large + 8 - np.arange(width) % 2) >> 4


@operation
def jpeg_distortion(image, quality=75, chroma="linear"):
    colors = image.values[..., :-1] if image.has_alpha else image.values
    order = slice(None, None, -1 if image.color in ("bgr", "bgra") else 1)
    levels = np.rint(np.clip(colors[..., order] * 255 / image.white, 0, 255)).astype(int)
    if levels.shape[2] == 3:
        offsets = [32768, (128 << 16) + 32767, (128 << 16) + 32767]
        levels = (levels @ np.rint(65536 * TO_YCC).astype(int).T + offsets) >> 16
    levels[..., 0] = _round_trip(levels[..., 0], TABLES[0], quality)[: image.height, : image.width]
    if levels.shape[2] == 3:
        linear = chroma == "linear" and image.width > 4
        for c in (1, 2):
            levels[..., c] = _chroma_round_trip(levels[..., c], quality, linear) - 128
        levels = np.clip(_rounded(levels @ np.rint(65536 * TO_RGB).astype(int).T, 16), 0, 255)
    values = image.values.copy()
    values[..., : levels.shape[2]] = levels[..., order] * image.white / 255
    return image.becomes(values)
