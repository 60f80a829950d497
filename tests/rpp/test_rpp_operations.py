"""Every operation against its formula. Each call also checks what it may read and write."""

import io

import numpy as np
import pytest

import rpp_cases as cases
import rpp_formulas as formulas
from rpp_binding import (
    BILINEAR,
    LTRB,
    NCHW,
    NEAREST,
    NHWC,
    SIGNATURES,
    UNTOUCHED,
    XYWH,
    Desc,
    DeviceMemory,
    HostMemory,
    Tensor,
    Written,
    arguments_for,
    f32,
    i32,
)
from rpp_cases import CASES, HEIGHT, REGIONS, WIDTH, Trial, levels_of, store

# The type, the channels, the two layouts and the kind of ROI.
FORMATS = {
    "u8": ("uint8", 3, NHWC, NHWC, XYWH),
    "i8": ("int8", 3, NCHW, NHWC, LTRB),
    "f32": ("float32", 3, NHWC, NCHW, XYWH),
    "f16-gray": ("float16", 1, NCHW, NCHW, LTRB),
    "u8-gray": ("uint8", 1, NCHW, NCHW, XYWH),
}
# In levels. An integer may be 1 from the rounded formula; a half has steps of 1/8 below white.
TOLERANCES = {"uint8": 1, "int8": 1, "float32": 0.05, "float16": 0.25}


def noise(channels, seed=1):
    return np.random.default_rng(seed).integers(0, 256, (3, HEIGHT, WIDTH, channels))


def regions_of(images):
    return [
        image[y : y + h, x : x + w] for image, (x, y, w, h) in zip(images, REGIONS, strict=True)
    ]


def assert_levels(got, want, dtype):
    assert got.shape == want.shape
    want = want if "float" in dtype else np.rint(want)
    is_tie = np.isnan(want)
    assert is_tie.mean() < 0.1
    assert np.abs(got - want)[~is_tie].max() <= TOLERANCES[dtype]


def set_up(name, format, option):
    """The call's arguments, and the levels that it is to give."""
    dtype, channels, src_layout, dst_layout, roi_type = FORMATS[format]
    case = CASES[name]
    src, other = (Tensor.of(store(noise(channels, seed), dtype), src_layout) for seed in (1, 2))
    whole = levels_of(src.pixels)
    trial = Trial(dtype, channels, roi_type, whole, regions_of(levels_of(other.pixels)), option)
    parameters, formula = case["make"](trial)
    shape = (3, HEIGHT, WIDTH, 1 if case["gray"] else channels)
    dst = Tensor(shape, dtype, NCHW if case["gray"] else dst_layout)
    wanted = [formula(v, i) for i, v in enumerate(whole if case["whole"] else regions_of(whole))]
    if case["clamps"] or not trial.is_float:
        wanted = [np.clip(levels, 0, 255) for levels in wanted]
    return arguments_for(name, src, dst, parameters, trial.rois(REGIONS), roi_type, other), wanted


def check(rpp, name, format, option):
    arguments, wanted = set_up(name, format, option)
    rpp.call(name, **arguments)
    results = arguments["dstPtr"].take_results([levels.shape[:2] for levels in wanted])
    for got, want in zip(results, wanted, strict=True):
        assert_levels(levels_of(got), want, FORMATS[format][0])
    return arguments


@pytest.mark.parametrize(
    ("name", "option", "format"),
    [
        pytest.param(name, option, format, id=f"{name}-{number}-{format}")
        for format, (dtype, channels, *_) in FORMATS.items()
        for name, case in CASES.items()
        for number, option in enumerate(case["options"])
        if dtype in case["dtypes"] and channels in case["channels"]
    ],
)
def test_formula(rpp, name, option, format):
    if name.endswith("_host"):
        rpp.pixel_memory = HostMemory
    check(rpp, name, format, option)


@pytest.mark.parametrize("name", [name for name in CASES if not name.endswith("_host")])
def test_arrays_may_be_in_device_memory(hip, name):
    hip.array_memory = DeviceMemory
    check(hip, name, "u8", CASES[name]["options"][0])


def test_every_operation_is_tested():
    elsewhere = [*RANDOM, *REDUCTIONS, *CHROMA_WEIGHTS, "jpeg_compression_distortion"]
    operations = {name[5:] for name in SIGNATURES if name.startswith("rppt_")}
    assert operations == {*CASES, *elsewhere}
    assert len(operations - {"erode_host", "dilate_host"}) == 75


@pytest.mark.parametrize("dtype", ["float16", "float32"])
@pytest.mark.parametrize("name", ["crop_mirror_normalize", "resize_mirror_normalize", "lut"])
def test_bytes_that_become_floats_keep_their_levels(rpp, name, dtype):
    src, dst = Tensor.of(store(noise(3), "uint8")), Tensor((3, HEIGHT, WIDTH, 3), dtype, NCHW)
    parameters, formula = CASES[name]["make"](Trial("uint8", 3, XYWH, None, None, None))
    parameters = [parameters[0].astype(dtype)] if name == "lut" else parameters
    rpp.call(name, **arguments_for(name, src, dst, parameters, REGIONS))
    wanted = [formula(v, i) for i, v in enumerate(regions_of(levels_of(src.pixels)))]
    for got, want in zip(dst.take_results([w.shape[:2] for w in wanted]), wanted, strict=True):
        np.testing.assert_allclose(got, want, rtol=2**-10, atol=0.1)


def test_lens_correction_writes_its_tables(rpp):
    arguments = check(rpp, "lens_correction", "u8", None)
    for i, v in enumerate(regions_of(noise(1))[:2]):
        positions = formulas.lens_positions(v, cases.CAMERAS[i], cases.DISTORTIONS[i])
        for key, want in zip(["colRemapTable", "rowRemapTable"], positions, strict=True):
            padded = np.pad(want, [(0, HEIGHT - v.shape[0]), (0, 40 - v.shape[1])])
            np.testing.assert_allclose(arguments[key].array[i], padded, atol=1e-3)


def run(rpp, name, levels, dtype, parameters, rois=None):
    """Whole images, by their levels."""
    src, dst = Tensor.of(store(levels, dtype)), Tensor(levels.shape, dtype)
    rois = i32(*[[0, 0, *levels.shape[2:0:-1]]] * len(levels)) if rois is None else rois
    rpp.call(name, **arguments_for(name, src, dst, parameters, rois))
    return levels_of(dst.pixels)


@pytest.mark.parametrize("name", ["rotate", "warp_affine"])
def test_an_identity_warp_changes_nothing(rpp, name):
    identity = f32(0, 360, -720) if name == "rotate" else f32(*[[1, 0, 0, 0, 1, 0]] * 3)
    assert np.array_equal(run(rpp, name, noise(3), "uint8", [identity, BILINEAR]), noise(3))


def test_noise_is_tiled_over_a_large_box(rpp):
    tile = np.random.default_rng(0).integers(0, 256, (255, 255, 1), np.uint8)
    got = run(
        rpp,
        "random_erase",
        np.zeros((2, 260, 600, 1)),
        "uint8",
        [i32([0, 0, 599, 259], [250, 9, 999, 999]), tile],
    )
    tiled = np.tile(tile, (2, 3, 1))
    assert np.array_equal(got[0], tiled[:260, :600])
    assert np.array_equal(got[1], np.pad(tiled[10:261, 250:600], [(9, 0), (250, 0), (0, 0)]))


@pytest.mark.parametrize("period", [6, 14, 40, 94])
def test_a_grid_keeps_its_edges_across_a_wide_image(rpp, period):
    got = run(rpp, "gridmask", np.ones((1, 1, 8000, 1)), "uint8", [period, 0.5, 0, (3, 0)])
    assert np.array_equal(got.ravel(), (np.arange(8000) - 3) % period >= period / 2)


def test_rois_and_sizes_are_cut_to_their_tensors(rpp):
    rois = i32([-4, -2, 10, 9], [30, 25, 2**31 - 1, 99], [0, 0, WIDTH + 1, HEIGHT])
    got = run(rpp, "crop", noise(1), "uint8", [], rois)
    assert np.array_equal(got[0, :9, :10], noise(1)[0, :9, :10])
    assert np.array_equal(got[1, :6, :7], noise(1)[1, 25:, 30:])
    assert (got[1, 6:] == UNTOUCHED).all() and (got[1, :, 7:] == UNTOUCHED).all()
    assert np.array_equal(
        run(rpp, "resize", noise(1), "uint8", [i32(*[[999, -1]] * 3), NEAREST]), noise(1)
    )


def test_colour_works_in_place(rpp):
    images = Tensor.of(store(noise(3), "int8"))
    rois = i32([0, 0, 9, 9], [0, 0, WIDTH, HEIGHT], [0, 0, 1, 1])
    rpp.call(
        "brightness",
        **arguments_for("brightness", images, images, [f32(1, 0, 1), f32(0, 7, 0)], rois),
    )
    assert np.array_equal(
        levels_of(images.pixels),
        noise(3) * [[[[1]]], [[[0]]], [[[1]]]] + [[[[0]]], [[[7]]], [[[0]]]],
    )


@pytest.mark.parametrize("dtype", ["uint8", "int8", "float32"])
def test_jpeg_distortion_is_that_of_libjpeg(rpp, dtype):
    pillow = pytest.importorskip("PIL.Image")
    qualities = i32(5, 50, 99)
    got = run(rpp, "jpeg_compression_distortion", noise(1), dtype, [qualities])
    for image, quality, levels in zip(noise(1), qualities, got, strict=True):
        file = io.BytesIO()
        pillow.fromarray(image[..., 0].astype(np.uint8)).save(file, "JPEG", quality=int(quality))
        np.testing.assert_allclose(levels[..., 0], pillow.open(file), atol=1e-3)


# Random operations, on two flat images of the level 100.


def salt_and_pepper_noise(got):
    for image, shares in zip(got, [(0.05, 0.15), (0, 0)], strict=True):
        assert (np.ptp(image, axis=-1) == 0).all()
        found = [np.isclose(image, level).mean() for level in (255, 51, 100)]
        np.testing.assert_allclose(found, [*shares, 1 - sum(shares)], atol=0.02)


def shot_noise(got):
    np.testing.assert_allclose([got[0].mean(), got[0].std()], [100, np.sqrt(100 * 4)], rtol=0.03)
    np.testing.assert_allclose(got[0] / 4, np.rint(got[0] / 4), atol=1e-3)
    np.testing.assert_allclose(got[1], 100, atol=1e-3)


def gaussian_noise(got):
    unit = np.sqrt(100 * 255)
    np.testing.assert_allclose(got.mean((1, 2, 3)), 100 + unit * np.array([0, 0.2]), atol=1)
    np.testing.assert_allclose(got.std((1, 2, 3)), unit * np.array([0.1, 0.05]), rtol=0.03)


def spatter(got):
    """Each pixel is on the way from 100 to the colour, whose fields are in reverse."""
    share = (got[..., :1] - 100) / 155
    assert share.min() > -0.01 and share.max() > 0.5
    np.testing.assert_allclose(got, 100 + share * [155, 0, -100], atol=1)


def rain(got):
    for image, alpha in zip(got, [0.4, 0.1], strict=True):
        streaks = (image - 100 * (1 - alpha)) / (200 * alpha)
        assert abs(streaks.min()) < 0.03 and 0.5 < streaks.max() < 1.03
        assert 0.7 < streaks.mean() / (0.004 * 1 * 2 * 6) < 1.3


def fog(got):
    assert got.min() >= 99.9 and got.std() > 1
    assert got[1].mean() > got[0].mean() + 10


RANDOM = {
    "salt_and_pepper_noise": (
        [f32(0.2, 0), f32(0.25, 0.5), f32(1, 1), f32(0.2, 0), 7],
        salt_and_pepper_noise,
    ),
    "shot_noise": ([f32(4, 0), 7], shot_noise),
    "gaussian_noise": ([f32(0, 0.2), f32(0.1, 0.05), 7], gaussian_noise),
    "spatter": ([(0, 100, 255)], spatter),
    "rain": ([1, 2, 6, 10, f32(0.4, 0.1)], rain),
    "fog": ([f32(0, 0.5), f32(0, 1)], fog),
    "jitter": ([i32(5, 4), 7], None),
}


@pytest.mark.parametrize("dtype", ["uint8", "int8", "float32"])
@pytest.mark.parametrize("name", [name for name in RANDOM if name != "jitter"])
def test_distribution(rpp, name, dtype):
    parameters, check_levels = RANDOM[name]
    check_levels(run(rpp, name, np.full((2, 160, 160, 3), 100), dtype, parameters))


def test_jitter_takes_each_pixel_from_its_window(rpp):
    places = np.dstack([*np.mgrid[:60, :60], np.zeros((60, 60))])
    got = run(rpp, "jitter", np.array([places] * 2), "uint8", RANDOM["jitter"][0])
    for image, offsets in zip(got, [range(-2, 3), range(-1, 3)], strict=True):
        assert (
            set((image - places)[..., 0].flat) == set((image - places)[..., 1].flat) == set(offsets)
        )


@pytest.mark.parametrize("name", RANDOM)
def test_only_a_seed_repeats_a_result(rpp, name):
    parameters = RANDOM[name][0]
    first, second = (run(rpp, name, noise(3)[:2], "uint8", parameters) for _ in range(2))
    is_seeded = "seed" in SIGNATURES[f"rppt_{name}"]
    assert np.array_equal(first, second) == is_seeded
    if is_seeded:
        assert not np.array_equal(
            first, run(rpp, name, noise(3)[:2], "uint8", [*parameters[:-1], 8])
        )


# The formula, and the result's type for integers and for floats; None for the source's.
REDUCTIONS = {
    "tensor_sum": (np.sum, "int64", "float32"),
    "tensor_min": (np.min, None, None),
    "tensor_max": (np.max, None, None),
    "tensor_mean": (np.mean, "float32", "float32"),
    "tensor_stddev": (None, "float32", "float32"),
}


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", REDUCTIONS)
def test_reduction(rpp, name, format):
    dtype, channels, layout, _, _ = FORMATS[format]
    formula, result_type = REDUCTIONS[name][0], REDUCTIONS[name][1 + ("float" in dtype)]
    src = Tensor.of(
        store(noise(channels) // [2, 3, 5][:channels] + [[[[9]]], [[[50]]], [[[99]]]], dtype),
        layout,
    )
    parts = [
        part.astype(float)
        for v in regions_of(src.pixels)
        for part in [*np.moveaxis(v, -1, 0), v][: 1 if channels == 1 else 4]
    ]
    results = Written(np.zeros(len(parts), result_type or dtype))
    parameters = [results, len(parts)]
    if formula:
        want = [formula(part) for part in parts]
    else:
        means = f32(*(part.mean() * 1.1 for part in parts))
        want = [
            np.sqrt(np.mean((part - mean) ** 2)) for part, mean in zip(parts, means, strict=True)
        ]
        want = np.array(want) * (255 if "float" in dtype else 1)
        parameters.append(means)
    for memory in {HostMemory, rpp.pixel_memory}:
        rpp.array_memory, results.array[:] = memory, 0
        rpp.call(name, **arguments_for(name, src, None, parameters, REGIONS))
        np.testing.assert_allclose(results.array, want, rtol=1e-5 * (result_type == "float32"))


# Of the rows of chroma around an even row's own.
CHROMA_WEIGHTS = {
    "yuv_to_rgb": [0, 0, 1, 0],
    "yuv_to_rgb_linear_v": [0, 0.5, 0.5, 0],
    "yuv_to_rgb_cubic_v": [-0.075, 0.575, 0.575, -0.075],
}
STANDARDS = {
    0: (0.2126, 0.0722),
    4: (0.3, 0.11),
    6: (0.299, 0.114),
    7: (0.212, 0.087),
    9: (0.2627, 0.0593),
    77: (0.2126, 0.0722),
}


@pytest.mark.parametrize("name", CHROMA_WEIGHTS)
def test_nv12(rpp, name):
    sizes = [(30, 36), (31, 37), (1, 1), (2, 5), (7, 2), (16, 16)]
    for number, ((height, width), (standard, (red, blue))) in enumerate(
        zip(sizes, STANDARDS.items(), strict=True)
    ):
        is_full = number % 2
        y = noise(1)[0, :height, :width]
        uv = noise(2, 2)[0, : (height + 1) // 2, : (width + 1) // 2]
        above = np.pad(uv, [(2, 1), (0, 0), (0, 0)], "edge")
        even = sum(weight * above[k : k + len(uv)] for k, weight in enumerate(CHROMA_WEIGHTS[name]))
        chroma = np.stack([even, uv], 1).reshape(-1, *uv.shape[1:]).repeat(2, 1)[:height, :width]
        u, v = np.moveaxis(chroma - 128, -1, 0) * (1 if is_full else 255 / 224)
        luma = y[..., 0] if is_full else (y[..., 0] - 16) * 255 / 219
        r, b = luma + 2 * (1 - red) * v, luma + 2 * (1 - blue) * u
        want = np.clip(np.dstack([r, (luma - red * r - blue * b) / (1 - red - blue), b]), 0, 255)

        planes = [Tensor.of(store(plane[None], "uint8")) for plane in (y, uv, 0 * want)]
        for plane in planes:
            plane.bytes = plane.bytes[plane.desc.offsetInBytes :]
        pitches = dict(
            zip(
                ["src_y_pitch", "src_uv_pitch", "dst_pitch"],
                [plane.desc.hStride for plane in planes],
                strict=True,
            )
        )
        rpp.call(
            name,
            srcYPtr=planes[0],
            srcUVPtr=planes[1],
            dstPtr=planes[2],
            srcDescPtr=Desc(),
            dstDescPtr=Desc(),
            width=width,
            height=height,
            col_standard=standard,
            color_range=2 * is_full,
            **pitches,
        )
        assert_levels(planes[2].take_results([(height, width)])[0], want, "uint8")
