"""Every operation against its float64 reference, over a covering set of types and layouts."""

import itertools

import numpy as np
import pytest

import pixfuse
import reference
from harness import (
    DTYPES,
    assert_right,
    assert_same,
    expect,
    from_layout,
    noise,
    on_images,
    to_layout,
)
from pixfuse import each
from samples import NAMES, TRIALS, args_for_list, noise_for, sets_of, step_for
from samples.trial import FILTERS, HEIGHT, LARGER, WIDTH

LAYOUTS = list(itertools.product(["hwc", "chw"], repeat=2))
CHANNELS = [1, 3, 4, 2, 7]


def check(device, step, image, layout="hwc", out_layout="hwc", color=None):
    name, args = step
    laid_out = on_images(lambda other: to_layout(other, layout), args)
    got = device.call(
        getattr(pixfuse, name),
        to_layout(image, layout),
        layout=layout,
        out_layout=out_layout,
        color=color,
        **laid_out,
    )
    assert_right(from_layout(got, out_layout), expect([step], image, color), name)


def test_every_operation_has_a_reference_and_samples():
    for op in pixfuse.operations():
        assert op.name in reference.OPERATIONS
        tried = set().union(*sets_of(op.name), TRIALS[op.name].untried)
        assert {param.keyword for param in op.params} - tried <= {"neighbors", "probability"}, (
            op.name
        )


@pytest.mark.parametrize(
    ("name", "variant"), [(name, i) for name in NAMES for i in range(len(sets_of(name)))]
)
@pytest.mark.parametrize(("dtype", "layout"), [("u8", "hwc"), ("f32", "chw")])
def test_each_set_of_arguments(device, rng, name, variant, dtype, layout):
    image = noise_for(rng, name, (HEIGHT, WIDTH, 3), dtype)
    check(device, step_for(rng, name, image, variant), image, layout, layout)


# Each operation meets every type, pair of layouts and number of channels, and u8 most often.
@pytest.mark.parametrize(("turn", "dtype"), list(enumerate([*DTYPES, "u8", "u8", "u8", "u8"])))
@pytest.mark.parametrize("name", NAMES)
def test_each_type_and_layout(device, rng, name, turn, dtype):
    turn += sum(name.encode())
    image = noise_for(rng, name, (HEIGHT, WIDTH, CHANNELS[turn % 5]), dtype)
    check(device, step_for(rng, name, image, 3 * turn), image, *LAYOUTS[turn % 4])


@pytest.mark.parametrize("name", ["hue", "rgb_to_hsv", "in_range", "rain", "snow_cover", "gamma"])
@pytest.mark.parametrize("layouts", LAYOUTS)
def test_wide_rows(device, rng, name, layouts):
    image = noise_for(rng, name, (5, 1701, 3))
    check(device, step_for(rng, name, image), image, *layouts)


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize(
    ("low", "high"),
    [
        (40, 200),
        (39.5, 199.5),
        (-7, 300),
        (255, 255),
        (0, 0),
        (100.25, 100.75),
        (200, 40),
        (255.5, 400),
        (-9, -0.5),
    ],
)
def test_bounds_between_and_beyond_the_bytes(device, rng, channels, low, high):
    image = noise(rng, (3, 256, channels))
    image[0, :, :3] = np.arange(256)[:, None]
    check(device, ("in_range", {"low": low, "high": high}), image)


# On a GPU, rows that are multiples of 16 bytes have kernels of their own.
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("wide", [False, True])
def test_aligned_rows(device, rng, name, wide):
    turn = sum(name.encode())
    if wide:
        image = noise_for(rng, name, (5, 1552, 3))
    else:
        image = noise_for(rng, name, (HEIGHT, 48, CHANNELS[turn % 5]), DTYPES[turn % len(DTYPES)])
    check(device, step_for(rng, name, image), image, *LAYOUTS[0 if wide else turn % 4])


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("channels", [1, 3])
def test_images_of_many_tiles(device, rng, name, channels):
    image = noise_for(rng, name, (141, 531, channels))
    step = step_for(rng, name, image)
    if name in ("resize", "letterbox"):
        step[1].update(width=300, height=170)
    check(device, step, image)


@pytest.mark.parametrize(("source", "target"), list(itertools.product(DTYPES, repeat=2)))
def test_any_type_goes_in_and_comes_out(device, rng, source, target):
    image = noise(rng, (HEIGHT, WIDTH, 3), source)
    noise(rng, 1, target)  # skips where NumPy lacks the type
    steps = [("flip", {})]
    assert_right(device.run(steps, image, dtype=target), expect(steps, image, dtype=target))


def test_floats_saturate_and_round_to_even(device):
    values = np.array([[0.5, 1.5, 2.5, -0.5, -3, 300, np.inf, -np.inf, np.nan]], np.float32)
    got = device.call(pixfuse.convert, values, dtype="u8", scale=False)
    assert got.tolist() == [[0, 2, 2, 0, 0, 255, 255, 0, 0]]


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("even", [0, 0, 2, 2, 3, 0, -2, -3, 127]),
        ("away", [0, 1, 2, 3, 3, -1, -2, -3, 127]),
        ("zero", [0, 0, 1, 2, 2, 0, -1, -2, 127]),
    ],
)
def test_convert_rounds_as_asked_inside_a_chain(device, rule, expected, strict):
    values = np.array([[0.49999997, 0.5, 1.5, 2.5, 2.9, -0.5, -1.5, -2.9, 300]], np.float32)
    there = pixfuse.Pipeline().convert(dtype="i8", scale=False, round=rule)
    chain = there.convert(dtype="f32", scale=False)
    assert device.get(chain(device.put(values), strict=strict)).tolist() == [expected]


@pytest.mark.parametrize("name", NAMES)
def test_a_region_is_as_a_cropped_copy(device, rng, name):
    image = noise_for(rng, name, (HEIGHT + 9, WIDTH + 8, 3))
    region = image[5 : 5 + HEIGHT, 3 : 3 + WIDTH].copy()
    step = step_for(rng, name, region)
    src = device.put(image.copy())
    got = device.pipeline([("crop", {"box": (3, 5, WIDTH, HEIGHT)}), step])(src, seed=0)
    assert_same(device.get(got), device.run([step], region))
    assert_same(device.get(src), image)


@pytest.mark.parametrize("name", [name for name in NAMES if not TRIALS[name].mixes_batch])
def test_a_list_of_mixed_sizes(device, rng, name):
    images = [
        noise_for(rng, name, (*size, 3))
        for size in [(29, 37), (3, 1), (70, 131), (2, 64), (29, 37)]
    ]
    steps = [step_for(rng, name, image) for image in images]
    args = args_for_list(steps)
    got = device.call(getattr(pixfuse, name), images, sample=[0] * len(images), **args)
    for result, image, step in zip(got, images, steps, strict=True):
        assert_right(result, expect([step], image))


PER_IMAGE = [(name, args) for name in NAMES for args in TRIALS[name].per_image]


@pytest.mark.parametrize(("name", "args"), PER_IMAGE, ids=[name for name, _ in PER_IMAGE])
@pytest.mark.parametrize("sources", [3, 1])
def test_a_value_for_each_image(device, rng, name, args, sources):
    images = noise_for(rng, name, (sources, HEIGHT, WIDTH, 3))
    marked = {key: v if isinstance(v, str) else each(v) for key, v in args.items()}
    got = device.call(
        getattr(pixfuse, name), images if sources > 1 else images[0], sample=[0] * 3, **marked
    )
    assert len(got) == 3
    for i, result in enumerate(got):
        own = {key: v if isinstance(v, str) else v[i] for key, v in args.items()}
        assert_right(result, expect([(name, own)], images[i % sources]), i)


@pytest.mark.parametrize(("firsts", "seconds"), [(3, 3), (3, 1), (1, 3)])
def test_one_image_of_a_blend_serves_all(device, rng, firsts, seconds):
    first, second = noise(rng, (firsts, 9, 11, 3)), noise(rng, (seconds, 9, 11, 3))
    weights = [0, 0.4, 1]
    got = device.call(pixfuse.blend, first, other=second, alpha=each(weights))
    for i, weight in enumerate(weights):
        step = ("blend", {"other": second[i % seconds], "alpha": weight})
        assert_right(got[i], expect([step], first[i % firsts]))


@pytest.mark.parametrize("name", ["resize", "letterbox", "brightness", "equalize", "box_blur"])
@pytest.mark.parametrize(
    ("dtype", "color"), [("u8", "rgba"), ("u16", "gray_alpha"), ("f32", "bgra")]
)
def test_declared_alpha(device, rng, name, dtype, color):
    image = noise(rng, (HEIGHT, WIDTH, 2 if color == "gray_alpha" else 4), dtype)
    image[..., -1] = np.abs(image[..., -1])
    image[4:20, 6:25, -1] = 0
    check(device, step_for(rng, name, image), image, color=color)


@pytest.mark.parametrize(
    ("source", "target"),
    list(itertools.permutations(["gray", "gray_alpha", "rgb", "bgr", "rgba", "bgra"], 2)),
)
def test_each_pair_of_colors(device, rng, source, target):
    image = noise(rng, (9, 21, {"gray": 1, "gray_alpha": 2}.get(source, len(source))))
    check(device, ("convert_color", {"to": target}), image, color=source)


@pytest.mark.parametrize("filter", FILTERS)
@pytest.mark.parametrize("antialias", [True, False])
def test_resize_at_awkward_ratios(device, rng, filter, antialias):
    sizes = [(round(10 * ratio), 10) for ratio in (3.9, 4.0, 4.1, 8, 33)] + [(1, 1), (1, 9), (9, 1)]
    pairs = [(across, (7, 12)) for across in sizes] + [((40, 3), down) for down in sizes]
    for (in_width, width), (in_height, height) in [*pairs, ((1, 5), (1, 3)), ((1, 1), (1, 1))]:
        args = {"width": width, "height": height, "filter": filter, "antialias": antialias}
        check(device, ("resize", args), noise(rng, (in_height, in_width, 3)))


@pytest.mark.parametrize(("source", "width"), [(7, 55), (15, 7), (20, 12), (26, 22), (26, 46)])
def test_no_tap_lies_just_where_the_gaussian_ends(device, rng, source, width):
    args = {"width": width, "height": 2, "filter": "gaussian"}
    check(device, ("resize", args), noise(rng, (2, source, 1), "f32"))


@pytest.mark.parametrize(("layout", "filter"), [("chw", "nearest"), ("hwc", "linear")])
def test_resize_of_a_feature_map(device, rng, layout, filter):
    step = ("resize", {"width": 26, "height": 26, "filter": filter})
    check(device, step, noise(rng, (13, 13, 259), "f32"), layout, layout)


@pytest.mark.parametrize("filter", FILTERS[1:])
def test_resize_of_hard_edges_clamps_only_its_result(device, rng, filter):
    image = 255 * rng.integers(0, 2, (HEIGHT, WIDTH, 3), dtype=np.uint8)
    check(device, ("resize", {**LARGER, "filter": filter}), image)


@pytest.mark.parametrize(("width", "height"), [(256, 128), (32, 16), (64, 64)])
def test_resize_by_a_power_of_two_has_no_bias(device, rng, width, height):
    """Many of these results are exact halves, which must not all go up."""
    args = {"width": width // 2, "height": height // 2, "antialias": False}
    check(device, ("resize", args), noise(rng, (height, width, 3)))
    check(device, ("resize", args), noise(rng, (height // 4, width // 4, 3)))
