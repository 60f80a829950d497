"""Sharpening, gradients, medians and morphology, with OpenCV and torchvision as the judges."""

import cv2
import numpy as np
import pytest

import pixfuse
from harness import assert_near, assert_right, assert_same, expect, noise
from pixfuse import each
from samples.trial import BORDERS

SHAPE = (45, 70, 3)


@pytest.mark.parametrize("shape", [SHAPE, (3, 3, 1), (2, 9, 3), (9, 1, 1)])
@pytest.mark.parametrize(("dtype", "tolerance"), [("u8", 1), ("f32", 1e-6)])
def test_sharpness_is_torchvision_s(device, rng, shape, dtype, tolerance):
    torch = pytest.importorskip("torch")
    functional = pytest.importorskip("torchvision.transforms.v2.functional")
    image = noise(rng, shape) if dtype == "u8" else rng.random(shape, np.float32)
    factors = [0, 0.1, 1, 1.45, 2]
    got = device.call(pixfuse.sharpness, image, factor=each(factors))
    for result, factor in zip(got, factors, strict=True):
        want = functional.adjust_sharpness(torch.from_numpy(image).permute(2, 0, 1), factor)
        clamped = result if dtype == "u8" else np.clip(result, 0, 1)
        assert_near(clamped, want.permute(1, 2, 0).numpy().astype(float), tolerance)


def test_sharpness_leaves_only_the_whole_image_s_edges(device, rng):
    image = noise(rng, SHAPE)
    whole = device.call(pixfuse.sharpness, image, factor=2)
    inside = np.s_[1:-1, 1:-1]
    expected = image.copy()
    expected[inside] = whole[inside]
    assert_same(whole, expected)
    for x, y in [(0, 0), (5, 7), (40, 25)]:
        steps = [("sharpness", {"factor": 2}), ("crop", {"box": (x, y, 30, 20)})]
        assert_same(device.run(steps, image), whole[y : y + 20, x : x + 30])


@pytest.mark.parametrize(
    ("name", "kernel"),
    [
        ("sharpen", np.array([[-1, -1, -1], [-1, 16, -1], [-1, -1, -1]]) / 8),
        ("emboss", np.array([[2, 1, 0], [1, 1, -1], [0, -1, -2]])),
    ],
)
def test_the_customary_kernels(device, rng, name, kernel):
    image = noise(rng, SHAPE)
    assert_same(device.run([(name, {})], image), cv2.filter2D(image, -1, kernel))


@pytest.mark.parametrize("size", [3, 5, 7])
def test_sobel_is_opencv_s(device, rng, size):
    image = noise(rng, SHAPE)
    for direction, orders in [("x", (1, 0)), ("y", (0, 1))]:
        got = device.call(pixfuse.sobel, image, size=size, direction=direction, result_dtype="i16")
        assert_same(got, cv2.Sobel(image, cv2.CV_16S, *orders, ksize=size))
    x, y = (cv2.Sobel(image, cv2.CV_64F, k, 1 - k, ksize=size) for k in (1, 0))
    got = device.call(pixfuse.sobel, image, size=size, result_dtype="f32")
    np.testing.assert_allclose(got, np.hypot(x, y), rtol=1e-6)


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("size", [5, 7, 9])
def test_median_is_opencv_s(device, rng, size, channels):
    image = noise(rng, (45, 300, channels))
    assert_same(
        device.call(pixfuse.median_blur, image, size=size),
        cv2.medianBlur(image, size).reshape(image.shape),
    )


def specks(rng, shape, dtype):
    """A ramp with rare outliers, so that a large window's extreme still varies."""
    image = np.broadcast_to(np.indices(shape[:2]).sum(0)[..., None] // 8 + 90, shape).copy()
    chosen = rng.random(shape) < 0.01
    image[chosen] = rng.integers(0, 256, chosen.sum())
    return image.astype(dtype)


@pytest.mark.parametrize(
    ("shape", "width", "height", "dtype"),
    [
        (cv2.MORPH_RECT, 5, 5, np.uint8),
        (cv2.MORPH_RECT, 21, 16, np.uint8),
        (cv2.MORPH_RECT, 67, 90, np.uint8),
        (cv2.MORPH_RECT, 301, 2, np.uint8),
        (cv2.MORPH_RECT, 9, 33, np.int16),
        (cv2.MORPH_CROSS, 3, 3, np.uint16),
        (cv2.MORPH_ELLIPSE, 7, 5, np.float32),
        (cv2.MORPH_ELLIPSE, 41, 21, np.uint8),
    ],
)
def test_erode_and_dilate_are_opencv_s(device, rng, shape, width, height, dtype):
    image = specks(rng, (130, 330, 3), dtype)
    kernel = cv2.getStructuringElement(shape, (width, height))
    assert_same(device.call(pixfuse.erode, image, kernel=kernel), cv2.erode(image, kernel))
    assert_same(device.call(pixfuse.dilate, image, kernel=kernel), cv2.dilate(image, kernel))


@pytest.mark.parametrize(("name", "code"), [("open", cv2.MORPH_OPEN), ("close", cv2.MORPH_CLOSE)])
def test_open_and_close_are_opencv_s(device, rng, name, code):
    image = noise(rng, SHAPE)
    want = cv2.morphologyEx(image, code, np.ones((5, 5), np.uint8))
    assert_same(device.run([(name, {"size": 5})], image), want)


@pytest.mark.parametrize("border", BORDERS)
def test_a_rectangle_of_several_passes(device, rng, border):
    image = np.cumsum(rng.normal(size=(9, 900, 1)), 1).astype(np.float32)
    steps = [("close", {"width": 600, "height": 8, "anchor_x": 320, "border": border})]
    assert_right(device.run(steps, image), expect(steps, image))


def test_opening_with_an_even_window_shifts_nothing(device):
    image = np.zeros((12, 12), np.uint8)
    image[4:8, 3:7] = 200
    assert_same(device.call(pixfuse.open, image, size=4), image)
    assert not device.call(pixfuse.open, image, size=5).any()


@pytest.mark.parametrize(
    ("name", "args", "message"),
    [
        ("sharpness", {"factor": -1}, "factor is -1"),
        ("emboss", {"size": 4}, "size is 4; it must be odd"),
        ("sobel", {"size": 6}, "size is 6; it must be odd"),
        ("sobel", {"size": 9}, "size is 9"),
        ("prewitt", {"direction": "z"}, "direction is 'z'.*magnitude"),
        ("erode", {"kernel": np.zeros((3, 3))}, "kernel is all zeros"),
        ("erode", {"kernel": np.ones((3, 3)), "size": 3}, "give either size or kernel"),
        ("dilate", {"kernel": [1, 0, 1], "width": each([1, 3])}, "all kernels must have one width"),
        ("dilate", {"width": 3}, "give both width and height"),
        ("open", {"size": each([5, 2]), "anchor_y": 2}, "anchor_y is 2, outside the 2x2"),
        ("close", {"fill": 3}, "fill needs border=constant"),
    ],
)
def test_refusals(device, rng, name, args, message):
    with pytest.raises(ValueError, match=f"{name}: {message}"):
        device.call(getattr(pixfuse, name), noise(rng, (2, *SHAPE)), **args)
