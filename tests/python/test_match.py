"""Pillow, OpenCV and PyTorch as the judges of the modes that claim to match them."""

import cv2
import numpy as np
import PIL
import pytest
from PIL import Image, ImageOps

import pixfuse
import reference
from harness import assert_near, assert_same, noise

PILLOW_VERSION = tuple(int(part) for part in PIL.__version__.split(".")[:2])
PILLOW = "pillow13" if PILLOW_VERSION >= (13, 0) else "pillow"
PILLOW_FILTERS = {
    "nearest": Image.Resampling.NEAREST,
    "linear": Image.Resampling.BILINEAR,
    "cubic": Image.Resampling.BICUBIC,
    "lanczos": Image.Resampling.LANCZOS,
    "area": Image.Resampling.BOX,
}
PILLOW_COLORS = {1: None, 2: "gray_alpha", 3: None, 4: "rgba"}
# With the most that a byte may differ by.
OPENCV_FILTERS = {
    "nearest": (cv2.INTER_NEAREST, 0),
    "linear": (cv2.INTER_LINEAR, 0),
    "area": (cv2.INTER_AREA, 1),
    "cubic": (cv2.INTER_CUBIC, 1),
    "lanczos": (cv2.INTER_LANCZOS4, 1),
}


def size_pairs(rng, count=60):
    """(height, width) before and after: the usual ones, special ratios and random ones."""
    yield from [((375, 500), (224, 224)), ((270, 480), (360, 640)), ((500, 500), (480, 480))]
    yield from [((48, 64), (24, 32)), ((48, 63), (16, 21)), ((20, 30), (40, 60))]
    yield from [((31, 47), (31, 47)), ((31, 47), (31, 20)), ((31, 47), (50, 47))]
    yield from [((1, 1), (5, 7)), ((40, 50), (1, 1)), ((1, 90), (3, 17)), ((90, 1), (17, 3))]
    for _ in range(count):
        yield rng.integers(2, rng.choice([12, 60, 200]), (2, 2)).tolist()


def by_pillow(image, height, width, filter):
    source = Image.fromarray(image[..., 0] if image.shape[2] == 1 else image)
    return np.atleast_3d(source.resize((width, height), PILLOW_FILTERS[filter]))


def by_opencv(image, height, width, filter):
    return np.atleast_3d(cv2.resize(image, (width, height), None, 0, 0, OPENCV_FILTERS[filter][0]))


@pytest.mark.parametrize("filter", PILLOW_FILTERS)
@pytest.mark.parametrize("channels", PILLOW_COLORS)
def test_pillow_to_the_byte(device, rng, filter, channels):
    for before, (height, width) in size_pairs(rng):
        image = noise(rng, (*before, channels))
        args = {"filter": filter, "match": PILLOW, "color": PILLOW_COLORS[channels]}
        got = device.call(pixfuse.resize, image, width=width, height=height, **args)
        assert_same(got, by_pillow(image, height, width, filter), (before, height, width))


@pytest.mark.parametrize("filter", ["linear", "lanczos"])
def test_older_pillow_filters_across_first(device, rng, filter):
    """Any Pillow can judge that, one direction at a time."""
    for before, (height, width) in size_pairs(rng, 20):
        image = noise(rng, (*before, 3))
        want = by_pillow(by_pillow(image, before[0], width, filter), height, width, filter)
        args = {"width": width, "height": height, "filter": filter, "match": "pillow"}
        assert_same(device.call(pixfuse.resize, image, **args), want, (before, height, width))


@pytest.mark.skipif(PILLOW_VERSION < (12, 2), reason="an older Pillow has no rule for tall images")
def test_pillow_on_a_very_tall_image(device, rng):
    image = noise(rng, (901, 7, 3))
    for height, width in [(40, 5), (40, 30), (899, 2), (1000, 3)]:
        got = device.call(pixfuse.resize, image, width=width, height=height, match=PILLOW)
        assert_same(got, by_pillow(image, height, width, "linear"), (height, width))


@pytest.mark.parametrize("channels", [3, 4])
def test_pillow_on_a_batch_of_mixed_sizes(device, rng, channels):
    sizes = [(24, 24), *(before for before, _ in size_pairs(rng, 10))]
    images = [noise(rng, (*size, channels)) for size in sizes]
    args = {"filter": "cubic", "match": PILLOW, "color": PILLOW_COLORS[channels]}
    got = device.call(pixfuse.resize, images, width=24, height=24, **args)
    assert_same(got, [by_pillow(image, 24, 24, "cubic") for image in images])


@pytest.mark.parametrize("filter", OPENCV_FILTERS)
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_opencv(device, rng, filter, channels):
    for before, (height, width) in size_pairs(rng):
        image = noise(rng, (*before, channels))
        args = {"width": width, "height": height, "filter": filter, "match": "opencv"}
        got = device.call(pixfuse.resize, image, **args)
        want = by_opencv(image, height, width, filter)
        assert_near(got, want, OPENCV_FILTERS[filter][1], (before, height, width))


@pytest.mark.parametrize(
    ("match", "filter", "judge"),
    [(PILLOW, "cubic", by_pillow), ("opencv", "linear", by_opencv)],
    ids=["pillow", "opencv"],
)
class TestInsideLargerWork:
    def test_letterbox(self, device, rng, match, filter, judge):
        for before, (height, width) in size_pairs(rng, 30):
            image = noise(rng, (*before, 3))
            left, top, across, down = reference.resizing.letterbox_frame(
                *before[::-1], width, height
            )
            want = np.full((height, width, 3), 114)
            want[top : top + down, left : left + across] = judge(image, down, across, filter)
            args = {"width": width, "height": height, "filter": filter, "match": match}
            assert_same(device.call(pixfuse.letterbox, image, fill=114, **args), want, before)

    def test_a_chain_rounds_around_the_resize(self, device, rng, match, filter, judge):
        image = noise(rng, (75, 100, 3))
        steps = [
            ("crop", {"box": (3, 5, 90, 61)}),
            ("brightness", {"alpha": 0.75, "beta": 0.125}),
            ("resize", {"width": 41, "height": 32, "filter": filter, "match": match}),
            ("normalize", {"mean": 0.5, "std": 0.25}),
        ]
        dimmed = np.rint(image[5:66, 3:93] * 0.75 + 0.125).astype(np.uint8)
        want = (judge(dimmed, 32, 41, filter) / 255 - 0.5) / 0.25
        got = device.run(steps, image, out_layout="chw")
        assert_near(np.moveaxis(got, 0, -1), want, 1e-6)


TORCH_MODES = [
    ("filter=nearest", {"mode": "nearest"}),
    ("filter=nearest coordinates=half_pixel", {"mode": "nearest-exact"}),
    ("filter=area", {"mode": "area"}),
    ("filter=linear", {"mode": "bilinear"}),
    ("filter=cubic", {"mode": "bicubic"}),
    ("filter=linear antialias=true", {"mode": "bilinear", "antialias": True}),
    ("filter=cubic antialias=true", {"mode": "bicubic", "antialias": True}),
    ("filter=linear coordinates=align_corners", {"mode": "bilinear", "align_corners": True}),
    ("filter=cubic coordinates=align_corners", {"mode": "bicubic", "align_corners": True}),
]


@pytest.mark.parametrize(("text", "mode"), TORCH_MODES, ids=[text for text, _ in TORCH_MODES])
def test_torch(device, rng, text, mode):
    torch = pytest.importorskip("torch")
    for before, (height, width) in size_pairs(rng):
        batch = rng.random((2, 3, *before), np.float32)
        want = torch.nn.functional.interpolate(torch.from_numpy(batch), (height, width), **mode)
        resize = pixfuse.Pipeline(f"resize width={width} height={height} match=torch {text}")
        got = device.call(resize, batch, layout="chw")
        assert_near(got, want.numpy(), 1e-4, (before, height, width))


def test_equalize_as_pillow_does(device, rng):
    images = [
        noise(rng, (90, 120, 3)),
        rng.normal((60, 128, 200), 12, (200, 301, 3)).clip(0, 255).astype(np.uint8),
        noise(rng, (40, 50, 3)) // 128 * 77,
        noise(rng, (9, 11, 3)),
        np.full((30, 30, 3), 41, np.uint8),
    ]
    for got, image in zip(device.call(pixfuse.equalize, images), images, strict=True):
        assert_same(got, ImageOps.equalize(Image.fromarray(image)))


@pytest.mark.parametrize(
    ("filter", "width", "want"),
    [
        ("nearest", 4, [0, 60, 120, 180]),
        ("lanczos", 4, [0, 60, 120, 180]),
        ("area", 4, [15, 75, 135, 195]),
        ("linear", 16, [0, 8, 23, 38, 53, 68, 83, 98, 113, 128, 143, 158, 173, 188, 203, 210]),
        ("cubic", 16, [0, 6, 21, 38, 53, 68, 83, 98, 113, 128, 143, 158, 173, 189, 204, 212]),
    ],
)
def test_npp_on_a_ramp(device, filter, width, want):
    """What NPP 13.0 gave in bytes."""
    ramp = np.tile(np.arange(0, 240, 30, dtype=np.float32), (8, 1))[..., None]
    step = ("resize", {"width": width, "height": width, "filter": filter, "match": "npp"})
    assert np.abs(device.run([step], ramp)[..., 0].clip(0) - want).max() <= 0.501
