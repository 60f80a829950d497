"""Demosaicing, the bilateral filter, JPEG and Canny, against the libraries that users know."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image

import pixfuse
from harness import assert_near, assert_right, assert_same, expect, noise


def scene(rng, height, width, channels):
    """Smooth shapes with a little grain, which have long edges of every strength."""
    coarse = noise(rng, (height // 9 + 2, width // 9 + 2, channels))
    smooth = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    return cv2.add(smooth, noise(rng, smooth.shape) // 32).reshape(height, width, channels)


@pytest.fixture(autouse=True)
def _plain_opencv():
    """Intel's library, which OpenCV may call, has arithmetic of its own."""
    before = cv2.ipp.useIPP()
    cv2.ipp.setUseIPP(False)
    yield
    cv2.ipp.setUseIPP(before)


@pytest.mark.parametrize("pattern", ["rggb", "grbg", "gbrg", "bggr"])
@pytest.mark.parametrize("dtype", ["u8", "u16"])
def test_demosaic_is_opencvs_inside_the_edges(device, rng, pattern, dtype):
    mosaic = noise(rng, (37, 301, 1), dtype)
    want = cv2.demosaicing(mosaic, getattr(cv2, f"COLOR_Bayer{pattern.upper()}2RGB"))
    got = device.call(pixfuse.demosaic, mosaic, pattern=pattern)
    assert_near(got[1:-1, 1:-1], want[1:-1, 1:-1], 1)


@pytest.mark.parametrize("size", [3, 5, 9, None])
@pytest.mark.parametrize("channels", [1, 3])
def test_bilateral_blur_is_opencvs(device, rng, size, channels):
    image = scene(rng, 50, 150, channels)
    want = cv2.bilateralFilter(image, size or 0, 40, 2.4).reshape(image.shape)
    sizes = {"size": size} if size else {}
    got = device.call(pixfuse.bilateral_blur, image, sigma_space=2.4, sigma_level=40, **sizes)
    assert_near(got, want, 1)


@pytest.mark.parametrize(("size", "channels"), [(61, 3), (3, 7)])
def test_bilateral_blur_of_a_large_window_or_many_channels(device, rng, size, channels):
    image = noise(rng, (9, 21, channels))
    step = (
        "bilateral_blur",
        {"size": size, "sigma_space": 9, "sigma_level": 70, "per_channel": True},
    )
    assert_right(device.run([step], image), expect([step], image))


def saved_and_loaded(image, quality):
    file = io.BytesIO()
    picture = Image.fromarray(image if image.shape[2] == 3 else image[..., 0])
    picture.save(
        file, "JPEG", quality=quality, **({"subsampling": "4:2:0"} if image.shape[2] == 3 else {})
    )
    return np.asarray(Image.open(file)).reshape(image.shape)


@pytest.mark.parametrize("channels", [1, 3])
def test_jpeg_distortion_is_a_real_round_trip(device, rng, channels):
    sizes = [(1, 1), (3, 4), (2, 5), (16, 16), (18, 35), (41, 130), (150, 264)]
    images = [
        make(rng, size)
        for size in sizes
        for make in (lambda r, s: noise(r, (*s, channels)), lambda r, s: scene(r, *s, channels))
    ]
    qualities = [
        int(q) for q in rng.permutation([1, 2, 7, 20, 33, 49, 50, 51, 60, 75, 88, 95, 99, 100])
    ]
    got = device.call(pixfuse.jpeg_distortion, images, quality=pixfuse.each(qualities))
    for result, image, quality in zip(got, images, qualities, strict=True):
        assert_same(result, saved_and_loaded(image, quality), (image.shape, quality))


@pytest.mark.parametrize("size", [3, 5])
@pytest.mark.parametrize("norm", ["l1", "l2"])
@pytest.mark.parametrize("channels", [1, 3])
def test_canny_is_opencvs(device, rng, size, norm, channels):
    shape = (131, 290, channels)
    images = np.stack([scene(rng, *shape), noise(rng, shape), noise(rng, shape) // 128 * 255])
    lows, highs = np.array([[20.5, 250, 0], [190, 700, 1000]]) * (1 if size == 3 else 11)
    got = device.call(
        pixfuse.canny,
        images,
        low=pixfuse.each(lows),
        high=pixfuse.each(highs),
        size=size,
        norm=norm,
    )
    for result, image, low, high in zip(got, images, lows, highs, strict=True):
        want = cv2.Canny(image, low, high, apertureSize=size, L2gradient=norm == "l2")
        assert want.any()
        assert_same(result[..., 0], want)


@pytest.mark.parametrize("seeded", [False, True])
def test_canny_follows_a_weak_edge_however_long(device, seeded):
    image = np.zeros((900, 900), np.uint8)
    turns = np.linspace(6, 230, 20000)
    spiral = 450 + 1.9 * turns[:, None] * np.stack([np.cos(turns), np.sin(turns)], 1)
    cv2.polylines(image, [spiral.astype(np.int32)], False, 20, 5)
    x, y = spiral[-1].astype(int)
    image[y, x] = 255 if seeded else 20
    want = cv2.Canny(image, 30, 200)
    assert (np.count_nonzero(want) > 50000) == seeded
    assert_same(device.call(pixfuse.canny, image[..., None], low=30, high=200)[..., 0], want)


BLUR = "bilateral_blur", {"sigma_space": 1, "sigma_level": 60}
JPEG = "jpeg_distortion", {"quality": 40}
CANNY = "canny", {"low": 100, "high": 400}


@pytest.mark.parametrize("step", [BLUR, JPEG, CANNY], ids=lambda step: step[0])
@pytest.mark.parametrize(
    ("dtype", "color"), [("u8", "bgra"), ("u16", "gray_alpha"), ("u16", "rgba")]
)
def test_own_steps_with_declared_colors(device, rng, step, dtype, color):
    image = noise(rng, (19, 37, 2 if color == "gray_alpha" else 4), dtype)
    assert_right(device.run([step], image, color=color), expect([step], image, color))


@pytest.mark.parametrize(
    "step", [("demosaic", {"pattern": "grbg"}), BLUR, JPEG, CANNY], ids=lambda step: step[0]
)
def test_a_crop_after_an_own_step_is_that_part_of_the_whole(device, rng, step):
    image = scene(rng, 70, 300, 1 if step[0] == "demosaic" else 3)
    whole = device.run([step], image)
    for x, y, width, height in [(15, 31, 270, 18), (16, 16, 16, 16), (299, 69, 1, 1)]:
        got = device.run([step, ("crop", {"box": (x, y, width, height)}), ("flip", {})], image)
        assert_same(got[:, ::-1], whole[y : y + height, x : x + width])


@pytest.mark.parametrize(
    ("name", "channels", "args", "message"),
    [
        ("demosaic", 3, {"pattern": "rggb"}, "a mosaic has 1 channel"),
        ("demosaic", 1, {"pattern": "rgbg"}, "pattern is 'rgbg'.*rggb"),
        ("bilateral_blur", 3, {**BLUR[1], "size": 4}, "size is 4.*odd"),
        ("bilateral_blur", 3, {**BLUR[1], "sigma_space": 99}, "size is 297.*at most 255"),
        ("bilateral_blur", 3, {**BLUR[1], "sigma_level": 0}, "sigma_level is 0"),
        ("bilateral_blur", 5, BLUR[1], "per_channel=true"),
        ("jpeg_distortion", 3, {"quality": 0}, "quality is 0"),
        ("jpeg_distortion", 4, {}, "1 or 3 channels.*declared alpha"),
        ("canny", 1, {"low": 9, "high": 8}, "low is 9.*at most high"),
        ("canny", 1, {**CANNY[1], "size": 4}, "size is 4"),
        ("canny", 5, CANNY[1], "up to 4 channels"),
    ],
)
def test_own_steps_refuse(name, channels, args, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        getattr(pixfuse, name)(np.zeros((2, 8, 8, channels), np.uint8), **args)


@pytest.mark.parametrize("step", [BLUR, JPEG, CANNY], ids=lambda step: step[0])
@pytest.mark.parametrize("dtype", ["u8", "u16"])
def test_an_own_step_for_some_of_the_images(device, rng, step, dtype):
    images = noise(rng, (3, 21, 45, 1), dtype)
    name, args = step
    got = device.call(getattr(pixfuse, name), images, **args, probability=pixfuse.each([0, 1, 0]))
    assert_same(got, [images[0], device.run([step], images[1]), images[2]])
