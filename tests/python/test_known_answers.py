"""Inputs whose right answers are known, each standing for a fault that other libraries have had."""

import numpy as np
import pytest

import pixfuse
from harness import assert_near, assert_right, assert_same, expect, noise, row
from pixfuse import Pipeline
from samples.filters import SHARPEN
from samples.trial import BORDERS, FILTERS

IMAGENET = {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}
RAMP, SPIKE, DIGITS = (0, 100, 200, 240), (0, 0, 0, 240, 0, 0, 0, 0), tuple(range(10))


@pytest.mark.parametrize(
    ("values", "text", "want"),
    [
        ((0, 100), "", [0, 25, 75, 100]),
        ((0, 100), "coordinates=asymmetric", [0, 50, 100, 100]),
        ((0, 100), "filter=cubic match=pillow", [0, 21, 79, 109]),
        (RAMP, "", [71, 203]),
        (RAMP, "match=pillow", [71, 203]),
        (RAMP, "antialias=false", [50, 220]),
        (RAMP, "match=opencv", [50, 220]),
        (RAMP, "filter=cubic match=pillow", [61, 214]),
        (SPIKE, "", [43, 26]),
        (SPIKE, "antialias=false", [0, 0]),
        (DIGITS, "filter=nearest", [1, 5, 8]),
        (DIGITS, "filter=nearest match=pillow", [1, 5, 8]),
        (DIGITS, "filter=nearest match=opencv", [0, 3, 6]),
        (DIGITS, "filter=nearest match=torch", [0, 3, 6]),
    ],
)
def test_short_rows(device, values, text, want):
    resize = Pipeline(f"resize width={len(want)} height=1 {text}")
    assert device.call(resize, row(*values)).tolist() == [want]


def test_opencv_nearest_finds_positions_in_double(device):
    resize = Pipeline("resize width=480 height=1 filter=nearest match=opencv")
    assert device.call(resize, row(*range(500), dtype=np.uint16))[0, 120] == 125


@pytest.mark.parametrize("filter", FILTERS)
def test_a_constant_image_stays_constant(device, filter):
    sides = list(range(1, 65))
    for side in sides:
        image = device.put(np.full((65 - side, side), 7, np.uint8))
        canvas = device.put(np.zeros((64, 64, 64), np.uint8))
        outs = [canvas[i, : 64 - i, : i + 1] for i in range(64)]
        pixfuse.resize(image, width=sides, height=sides[::-1], filter=filter, out=outs)
        i, y, x = np.ogrid[:64, :64, :64]
        assert np.array_equal(device.get(canvas), 7 * ((y < 64 - i) & (x <= i))), side
    large = np.full((3000, 4000), 7, np.uint8)
    assert device.call(pixfuse.resize, large, width=1, height=1, filter=filter).tolist() == [[7]]


@pytest.mark.parametrize("filter", ["nearest", "linear", "cubic"])
def test_an_identity_warp_keeps_the_last_row_and_column(device, rng, filter):
    image = noise(rng, (19, 23, 3))
    image[-1], image[:, -1] = 255, 255
    assert_same(device.call(pixfuse.warp_affine, image, matrix=np.eye(3), filter=filter), image)


def test_taps_never_see_outside_a_crop(device):
    image = np.full((60, 60, 3), 255, np.uint8)
    image[10:50, 10:50] = 0
    chain = Pipeline("crop box=10,10,40,40 resize width=7 height=7 filter=lanczos")
    assert not device.call(chain, image).any()


@pytest.mark.parametrize(
    ("width", "height", "above", "below"),
    [(1920, 1080, 140, 140), (640, 427, 106, 107), (1280, 725, 139, 139)],
)
def test_letterbox_padding(device, width, height, above, below):
    image = np.full((height, width, 3), 9, np.uint8)
    got = device.call(pixfuse.letterbox, image, width=640, height=640, fill=114)
    column = np.array([114] * above + [9] * (640 - above - below) + [114] * below)
    assert_same(got, np.broadcast_to(column[:, None, None], (640, 640, 3)))


@pytest.mark.parametrize(("rounding", "left"), [(None, 56), ("down", 55)])
def test_center_crop_of_an_odd_margin(device, rounding, left):
    image = row(*range(335), dtype=np.uint16)
    assert (
        device.call(pixfuse.center_crop, image, width=224, height=1, round=rounding)[0, 0] == left
    )


def test_shorter_side():
    assert Pipeline("resize shorter=256").output_shape((375, 500, 3)) == (256, 341, 3)


def test_a_scale_rounds_down_as_in_decimal():
    assert Pipeline("resize scale=0.29").output_shape((100, 10, 3)) == (29, 2, 3)
    assert Pipeline("resize scale=0.01").output_shape((100, 10, 3)) == (1, 1, 3)


@pytest.mark.parametrize("count", [0, 1, 300])
@pytest.mark.parametrize("fit", ["resize", "letterbox"])
@pytest.mark.parametrize("beside_the_pixels", [False, True])
def test_boxes_of_one_frame(device, rng, count, fit, beside_the_pixels):
    frame = noise(rng, (90, 120, 3))
    corners = rng.uniform(-20, 130, (count, 2))
    sizes = rng.uniform(0, 70, (count, 2)) * (rng.random((count, 2)) > 0.1)
    boxes = np.hstack([corners, sizes])
    placed = device.put(boxes) if beside_the_pixels else boxes
    size = (fit, {"width": 8, "height": 16})
    got = device.run([("crop", {"box": placed, "outside": "clip"}), size], frame)
    assert got.shape == (count, 16, 8, 3)
    for result, box in zip(got, boxes, strict=True):
        assert_right(result, expect([("crop", {"box": box}), size], frame), box)


@pytest.mark.parametrize(
    ("args", "want"),
    [
        ({"color": "rgba"}, [255, 0, 0, 128]),
        ({"alpha": True}, [255, 0, 0, 128]),
        ({}, [128, 128, 0, 128]),
        ({"color": "rgba", "alpha": False}, [128, 128, 0, 128]),
    ],
    ids=str,
)
def test_transparent_pixels_give_no_color(device, args, want):
    image = row((255, 0, 0, 255), (0, 255, 0, 0))
    assert device.call(pixfuse.resize, image, width=1, height=1, **args).tolist() == [[want]]


@pytest.mark.parametrize(
    ("correlate", "want"), [(False, [0, 9, 18, 27, 0]), (True, [0, 27, 18, 9, 0])]
)
def test_convolution_mirrors_its_kernel(device, correlate, want):
    got = device.call(pixfuse.convolve, row(0, 0, 9, 0, 0), kernel=[1, 2, 3], correlate=correlate)
    assert got.tolist() == [want]


@pytest.mark.parametrize(
    ("border", "want"),
    [
        ("replicate", [40, 70, 100]),
        ("reflect_101", [50, 70, 80]),
        ("constant", [30, 70, 60]),
        ("wrap", [70, 70, 70]),
    ],
)
def test_borders(device, border, want):
    got = device.call(pixfuse.box_blur, row(30, 60, 120), width=3, height=1, border=border)
    assert got.tolist() == [want]


FILTER_STEPS = [
    ("convolve", {"kernel": SHARPEN, "divisor": 2}),
    ("box_blur", {"size": 9}),
    ("gaussian_blur", {"sigma": 4}),
    ("median_blur", {"size": 5}),
]


@pytest.mark.parametrize(("name", "args"), FILTER_STEPS, ids=[name for name, _ in FILTER_STEPS])
class TestFilters:
    def test_tiles_that_see_their_neighbors_make_the_whole(self, device, rng, name, args):
        image = noise(rng, (30, 44, 3))
        tiles = [(x, y, 22, 15) for y in (0, 15) for x in (0, 22)]
        got = device.run([("crop", {"box": tiles}), (name, {**args, "neighbors": True})], image)
        whole = np.vstack([np.hstack(got[:2]), np.hstack(got[2:])])
        assert_same(whole, device.run([(name, args)], image))

    def test_an_isolated_region_sees_nothing_outside(self, device, name, args):
        image = np.full((30, 44, 3), 255, np.uint8)
        image[5:9, 3:6] = 200
        got = device.run([("crop", {"box": (3, 5, 3, 4)}), (name, args)], image)
        assert_same(got, np.full((4, 3, 3), 200))


@pytest.mark.parametrize("border", BORDERS[1:])
@pytest.mark.parametrize("name", ["box_blur", "gaussian_blur"])
def test_a_blur_larger_than_the_image_keeps_a_constant(device, name, border):
    image = np.full((5, 7), 200, np.uint8)
    assert_same(device.run([(name, {"size": 61, "border": border})], image), image)


@pytest.mark.parametrize("out_layout", ["hwc", "chw"])
def test_normalized_red(device, out_layout):
    got = device.call(pixfuse.normalize, row((255, 0, 0)), out_layout=out_layout, **IMAGENET)
    assert_near(got.ravel(), np.array([2.2489, -2.0357, -1.8044]), 5e-5)


def test_sixteen_bits_are_scaled_and_not_clipped(device):
    got = device.call(pixfuse.convert, row(0, 257, 32896, 65535, dtype=np.uint16), dtype="u8")
    assert got.tolist() == [[0, 1, 128, 255]]
