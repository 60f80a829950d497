"""What a pass keeps and drops when it fuses a chain, and the questions about chains."""

import numpy as np
import pytest

import pixfuse
import samples
from harness import assert_near, assert_right, assert_same, dtype_of, expect, noise
from pixfuse import Pipeline, each
from samples.trial import HEIGHT, SMALLER, WIDTH
from samples.warps import TURN

BRIGHTEN, DIM = ("brightness", {"alpha": 1.75, "beta": 50}), ("brightness", {"alpha": 0.3})
SHRINK = ("resize", {**SMALLER, "filter": "cubic"})
FRAME = ("pad", {"left": 2, "bottom": 3, "fill": (10, 200, 90)})
MIRROR = ("pad", {"left": 5, "top": 4, "right": 1, "border": "reflect"})
ONE_PASS = {
    "clamp between gains": [BRIGHTEN, DIM],
    "no rounding between gains": [DIM, ("brightness", {"alpha": 3})],
    "around a resize": [BRIGHTEN, SHRINK, DIM],
    "after a resize": [SHRINK, BRIGHTEN],
    "padding is resized": [FRAME, SHRINK, ("flip", {"vertical": True})],
    "padding meets only later stages": [BRIGHTEN, FRAME, DIM, ("convert_color", {"to": "bgr"})],
    "a flipped crop of a mirror": [MIRROR, ("flip", {}), ("crop", {"x": 2, "y": 1})],
    "frames around a blur": [("flip", {}), MIRROR, ("gaussian_blur", {"sigma": 1}), FRAME],
    "grey of a warp": [("warp_affine", {"matrix": TURN}), ("convert_color", {"to": "gray"})],
}


@pytest.mark.parametrize("title", ONE_PASS)
@pytest.mark.parametrize("dtype", ["u8", "f32"])
def test_one_pass_keeps_clamps_and_drops_rounding(device, rng, title, dtype):
    image, steps = noise(rng, (HEIGHT, WIDTH, 3)), ONE_PASS[title]
    assert "pass 2" not in device.pipeline(steps).explain(image)
    got, want = device.run(steps, image, dtype=dtype), expect(steps, image, dtype=dtype)
    if dtype == "u8":
        assert_right(got, want)
    else:
        assert_near(got, want.values, 0.1 / 255)  # rounding to a byte would cost 0.5


def test_two_spatial_steps_round_in_between(device, rng):
    image, blur = noise(rng, (HEIGHT, WIDTH, 3)), ("box_blur", {})
    assert "pass 2" in device.pipeline([SHRINK, blur]).explain(image)
    assert_same(device.run([SHRINK, blur], image), device.run([blur], device.run([SHRINK], image)))


def test_the_training_recipe(device, rng):
    images = [noise(rng, (*rng.integers(40, 120, 2), 3)) for _ in range(9)]
    boxes = np.hstack([rng.integers(0, 10, (9, 2)), rng.integers(5, 30, (9, 2))])
    flips, gains = rng.random(9) < 0.5, rng.uniform(0.6, 1.4, 9)

    def recipe(box, flip, gain):
        return [
            ("crop", {"box": box}),
            ("resize", {"width": 16, "height": 16}),
            ("flip", {"horizontal": flip}),
            ("brightness", {"alpha": gain}),
            ("normalize", {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}),
        ]

    got = device.run(recipe(boxes, flips, each(gains)), images, out_layout="chw")
    assert (got.shape, dtype_of(got)) == ((9, 3, 16, 16), "f32")
    for result, image, *own in zip(got, images, boxes, flips, gains, strict=True):
        assert_near(
            np.moveaxis(result, 0, -1), expect(recipe(*own), image).values, 0.1 / 255 / 0.22
        )


@pytest.mark.parametrize("name", ["resize", "gaussian_blur", "warp_affine", "equalize"])
def test_the_place_in_a_batch_does_not_matter(device, rng, name):
    image = noise(rng, (67, 131, 3))
    steps = [samples.step_for(rng, name, image)]
    alone = device.run(steps, image)
    assert_same(device.run(steps, np.stack([image[::-1], image]))[1], alone)
    assert_same(device.run(steps, [noise(rng, (300, 411, 3)), image[:9], image])[2], alone)


@pytest.mark.parametrize("name", ["resize", "gaussian_blur", "warp_affine", "equalize"])
def test_the_number_of_threads_does_not_matter(rng, name):
    image = noise(rng, (701, 1003, 3))
    name, args = samples.step_for(rng, name, image)
    results = []
    for count in (1, 5, 0):
        pixfuse.set_threads(count)
        results.append(getattr(pixfuse, name)(image, **args))
    assert all(np.array_equal(result, results[0]) for result in results)


@pytest.mark.parametrize(
    "text",
    [
        "crop box=3,5,30,20 flip resize width=45 height=50",
        "letterbox width=90 height=64 flip vertical=true",
        "pad left=4 top=9 resize width=80 height=70 coordinates=align_corners",
        "resize width=80 height=70 coordinates=asymmetric center_crop width=50 height=41",
        "warp_affine matrix=0.87,-0.41,9.2,0.39,1.12,-6.1 crop x=2",
    ],
)
def test_the_source_transform_tells_where_pixels_came_from(text):
    centers = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).astype(np.float32) + 0.5
    chain = Pipeline(text)
    moved = chain(centers)
    y, x = moved.shape[0] // 2, moved.shape[1] // 2
    for dx, dy in [(0, 0), (5, 0), (0, -4)]:
        point = chain.source_transform(centers) @ (x + dx + 0.5, y + dy + 0.5, 1)
        assert_near(point, moved[y + dy, x + dx], 1e-4)


def test_a_source_transform_for_each_output():
    chain = Pipeline().crop(box=[(0, 0, 10, 10), (4, 6, 20, 40)]).resize(width=10, height=10)
    want = [[[1, 0, 0], [0, 1, 0]], [[2, 0, 4], [0, 4, 6]]]
    assert_same(chain.source_transform((50, 50, 3)), want)


@pytest.mark.parametrize("layout", ["hwc", "chw"])
@pytest.mark.parametrize("name", ["abs_diff", "hue", "color_cast"])
def test_a_large_dense_batch_equals_its_images_alone(device, rng, name, layout):
    """A GPU takes each image of such a batch as one long row."""
    batch = noise(rng, (3, 3, 151, 149) if layout == "chw" else (3, 151, 149, 3))
    args = {"hue": {"angle": 50}, "color_cast": {"tint": (9, 99, 199)}}.get(name)
    run = getattr(pixfuse, name)
    got = device.call(run, batch, layout=layout, **(args or {"other": batch[::-1]}))
    for i, image in enumerate(batch):
        alone = device.call(run, image, layout=layout, **(args or {"other": batch[2 - i]}))
        assert_same(got[i], alone)
