"""Arithmetic, curves and colours against OpenCV and torchvision, and their refusals."""

import cv2
import numpy as np
import pytest

import pixfuse
from harness import assert_near, assert_right, assert_same, expect, noise
from pixfuse import Pipeline
from samples import step_for

OPENCV = {
    "add": ({}, cv2.add),
    "subtract": ({}, cv2.subtract),
    "multiply": ({"scale": 255 / 64}, lambda a, b: cv2.multiply(a, b, scale=1 / 64)),
    "divide": ({"scale": 1 / 255}, cv2.divide),
    "abs_diff": ({}, cv2.absdiff),
    "minimum": ({}, cv2.min),
    "maximum": ({}, cv2.max),
    "bitwise_and": ({}, cv2.bitwise_and),
    "bitwise_or": ({}, cv2.bitwise_or),
    "bitwise_xor": ({}, cv2.bitwise_xor),
    "compare": ({"test": "greater_equal"}, lambda a, b: cv2.compare(a, b, cv2.CMP_GE)),
}


@pytest.mark.parametrize("name", OPENCV)
def test_every_pair_of_bytes_as_opencv(device, name):
    first, second = np.indices((256, 256)).astype(np.uint8)
    args, theirs = OPENCV[name]
    assert_same(
        device.call(getattr(pixfuse, name), first, other=second, **args), theirs(first, second)
    )


@pytest.mark.parametrize(
    ("flag", "mode"),
    list(enumerate(["binary", "binary_inverse", "truncate", "to_zero", "to_zero_inverse"])),
)
def test_thresholds_as_opencv(device, rng, flag, mode):
    image = noise(rng, (64, 64))
    for level in (0, 100, 127, 254):
        assert_same(
            device.call(pixfuse.threshold, image, threshold=level, mode=mode),
            cv2.threshold(image, level, 255, flag)[1],
        )


def test_colors_as_opencv(device, rng):
    image = noise(rng, (64, 64, 3))
    floats = image.astype(np.float32) / 255
    hsv = cv2.cvtColor(floats, cv2.COLOR_BGR2HSV) / np.float32((360, 1, 1))
    assert_near(device.call(pixfuse.rgb_to_hsv, floats, color="bgr"), hsv, 1e-4)
    assert_near(device.call(pixfuse.hsv_to_rgb, hsv), floats[..., ::-1], 1e-4)
    bounds = (10, 50, 90), (200, 255, 180)
    assert_same(
        device.call(pixfuse.in_range, image, low=bounds[0], high=bounds[1])[..., 0],
        cv2.inRange(image, *bounds),
    )
    table = noise(rng, (3, 256))
    assert_same(
        device.call(pixfuse.lookup, image, table=table), cv2.LUT(image, table.T[None].copy())
    )


@pytest.mark.parametrize(
    ("name", "args", "theirs"),
    [
        ("gamma", (0.6,), "adjust_gamma"),
        ("invert", (), "invert"),
        ("posterize", (3,), "posterize"),
        ("solarize", (100,), "solarize"),
    ],
)
def test_curves_as_torchvision(device, name, args, theirs):
    functional = pytest.importorskip("torchvision.transforms.v2.functional")
    levels = np.tile(np.arange(256, dtype=np.uint8), (16, 1))
    want = getattr(functional, theirs)(
        pytest.importorskip("torch").from_numpy(levels)[None], *args
    )[0]
    keys = [param.name for op in pixfuse.operations() if op.name == name for param in op.params]
    got = device.call(getattr(pixfuse, name), levels, **dict(zip(keys, args, strict=False)))
    assert_near(got, want.numpy(), name == "gamma")


@pytest.mark.parametrize(
    "name", ["hue", "saturation", "color_temperature", "rgb_to_hsv", "gamma", "add", "lookup"]
)
def test_declared_bgra(device, rng, name):
    image = noise(rng, (40, 64, 4))
    step = step_for(rng, name, image)
    assert_right(device.run([step], image, color="bgra"), expect([step], image, "bgra"))


def test_five_color_operations_are_one_pass():
    chain = Pipeline(
        "exposure stops=0.3 hue angle=20 saturation factor=1.2 "
        "gamma gamma=0.8 color_temperature shift=9"
    )
    assert "pass 2" not in chain.explain((8, 8, 3))


def test_a_linear_light_resize_keeps_the_light(device):
    stripes = np.tile(np.uint8([0, 255]), (2, 8))
    got = device.call(pixfuse.resize, stripes, width=2, height=1, filter="area", linear_light=True)
    assert_same(got, [[188, 188]])


def test_a_table_is_never_read_beyond_its_ends(device):
    odd = np.float32([[np.nan, -np.inf, -1, 2, np.inf, 1e30]])
    assert_same(device.call(pixfuse.lookup, odd, table=[3, 4, 5]), [[3, 3, 3, 5, 5, 5]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("add", "give other or value"),
        ("normalize bitwise_not", "needs an integer type"),
        ("bitwise_and value=256", "outside the range of u8"),
        ("threshold mode=truncate value=3", "value needs mode=binary"),
        ("lookup table=1,2,3,4 width=2", "one for each of 3 channel"),
        ("color_matrix matrix=1,2,3", "9 or 12"),
        ("permute_channels order=0,3", "the image has 3"),
        ("convert_color to=gray rgb_to_hsv", "needs 3 channels"),
        ("resize width=2 linear_light=true match=pillow", "leave out match"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ValueError, match=message):
        Pipeline(text)(np.zeros((4, 4, 3), np.uint8))
