"""RPP's own expected outputs, with the parameters that its test suite made them with."""

import io
import os
import tarfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import rpp_formulas as formulas
from rpp_binding import (
    BILINEAR,
    GAUSSIAN,
    NCHW,
    NEAREST,
    NHWC,
    REPLICATE,
    Desc,
    Tensor,
    Written,
    arguments_for,
    f32,
    i32,
    u8,
)

SIDES = [50, 100, 150]
HALVES = [side // 2 for side in SIDES]
FILTERS = ["NearestNeighbor", "Bilinear", "Bicubic", "Lanczos", "Gaussian", "Triangular"]
CAMERA = f32(534.07088364, 0, 341.53407554, 0, 534.11914595, 232.94565259, 0, 0, 1)
DISTORTION = f32(-0.29297164, 0.10770696, 0.00131038, -0.0000311, 0.0434798, 0, 0, 0)


@pytest.fixture(scope="module")
def archive():
    if not os.environ.get("PIXFUSE_TEST_DATA"):
        pytest.skip("PIXFUSE_TEST_DATA is not set")
    with tarfile.open(Path(os.environ["PIXFUSE_TEST_DATA"]) / "rpp-golden.tar.xz") as tar:
        return {m.name.split("/", 1)[1]: tar.extractfile(m).read() for m in tar if m.isfile()}


def decode(archive, folder, channels):
    """A batch whose width is padded as RPP's is, and each image's own size."""
    images = [Image.open(io.BytesIO(archive[name])) for name in sorted(archive) if folder in name]
    width, height = images[-1].size
    batch = np.zeros((3, height, width // 8 * 8 + 8, channels), np.uint8)
    for room, image in zip(batch, images, strict=True):
        image.draft("RGB" if channels == 3 else "L", image.size)
        room[: image.height, : image.width] = np.atleast_3d(image)
    return batch, i32(*(image.size for image in images))


@dataclass
class Golden:
    operation: str
    parameters: object = ()  # or a function of the channels that gives them
    variant: str = ""
    rois: object = None
    sides: object = None
    inputs: str = "mixed_src1"
    has_gray: bool = True
    # Where RPP has a defect: formula(roi, side, as_rpp), which shows the pixels that it spoils.
    formula: object = None
    least_unspoilt: float = 0.9


def each(*numbers):
    return [f32(number, number, number) for number in numbers]


def squares(origin, sides):
    return i32(*([origin, origin, side, side] for side in sides))


def by_channel(colour, gray):
    return lambda channels: f32(*[colour if channels == 3 else [gray]] * 3)


def bilinear(positions):
    """RPP's taps stop one short of the last row and column."""

    def formula(v, side, as_rpp):
        x, y = positions(v, side)
        short = np.pad(v[:-1, :-1], [(0, 1), (0, 1), (0, 0)], "edge")
        return formulas.sample(short if as_rpp else v, x, y, BILINEAR, tie=0)

    return formula


def resized(v, side):
    places = np.maximum((np.arange(side) + 0.5) * len(v) / side - 0.5, 0)
    return np.meshgrid(places, places)


def resized_and_mirrored(v, side, as_rpp):
    return bilinear(resized)(v, side, as_rpp)[:, ::-1]


def normalized(v, side, as_rpp):
    mean = [60, 80, 100]
    return resized_and_mirrored(v, side, as_rpp) - (
        mean if v.shape[2] == 3 else mean[HALVES.index(side)]
    )


def lopsided_gaussian(v, side, as_rpp):
    """Of the two taps at the filter's very ends, RPP takes only the first."""
    line = np.exp(-4.0 * np.arange(-1, 2) ** 2) * [1, 1, not as_rpp]
    return formulas.correlate(v, np.outer(line, line) / line.sum() ** 2)


def blur(kernel):
    """RPP 2.0 drops the taps beyond an edge, which leaves a dark frame. RPP 3 repeats the edge."""

    def formula(v, side, as_rpp):
        edges = {"constant_values": np.nan} if as_rpp else {"mode": "edge"}
        padded = np.pad(v, [(4, 4), (4, 4), (0, 0)], **edges)
        return formulas.correlate(padded, kernel / kernel.sum())[4:-4, 4:-4]

    return {"formula": formula, "least_unspoilt": 0.7}


def jittered(v, side, as_rpp):
    """RPP transposes the matrix, and leaves out the brightness."""
    matrix = 2.1 * formulas.jitter_matrix(0.02, 1.3)
    return v @ matrix if as_rpp else v @ matrix.T + 1.02 * 255


def half_mirrored(side):
    x, y = np.meshgrid(np.arange(side), np.arange(side))
    return np.where(x < side // 2, side // 2 - x, x), y


def remap_tables(interpolation):
    tables = np.zeros((2, 3, 150, 152), np.float32)
    for i, side in enumerate(SIDES):
        tables[::-1, i, :side, :side] = half_mirrored(side)
    return [*tables, Desc(nStride=150 * 152, hStride=152), interpolation]


def lens_parameters(channels):
    tables = [Written(np.zeros((3, 480, 648), np.float32)) for _ in "yx"]
    return [
        *tables,
        Desc(nStride=480 * 648, hStride=648),
        f32(*[CAMERA] * 3),
        f32(*[DISTORTION] * 3),
    ]


def erase_parameters(channels):
    shares = np.array([[1, 1, 3, 3], [1, 5, 7, 7], [6, 1, 7, 4]]) / 8
    colours = [[0, 0, 240], [0, 240, 0], [240, 0, 0]] if channels == 3 else [240, 120, 60]
    return [i32(*(shares * side for side in SIDES)), u8(*[colours] * 3), i32(3, 3, 3)]


def normalized_crop(channels):
    mean = by_channel([60, 80, 100], 100)(channels)
    return [-mean / np.float32(0.9), 0 * mean + 1 / np.float32(0.9), i32(1, 1, 1)]


def normalized_resize(channels):
    mean = f32(*[60, 80, 100] * 3)
    return [squares(0, HALVES)[:, 2:], BILINEAR, mean, 0 * mean + 1, i32(1, 1, 1)]


CROPPED = {"rois": squares(10, HALVES), "sides": HALVES}
HALVED = {"rois": squares(0, HALVES), "sides": HALVES}
RESIZE_DEFECTS = {BILINEAR: bilinear(resized), GAUSSIAN: lopsided_gaussian}
ORDERS = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]
GOLDENS = [
    *(
        Golden(name)
        for name in [
            "copy",
            "magnitude",
            "phase",
            "bitwise_and",
            "bitwise_or",
            "bitwise_xor",
            "bitwise_not",
        ]
    ),
    Golden("brightness", each(1.75, 50)),
    Golden("gamma_correction", each(1.9)),
    Golden("blend", each(0.4)),
    Golden("contrast", each(2.96, 128)),
    Golden("exposure", each(1.4)),
    Golden("color_twist", each(1.4, 0, 60, 1.9), has_gray=False),
    Golden(
        "color_jitter",
        each(1.02, 1.1, 0.02, 1.3),
        has_gray=False,
        formula=jittered,
        least_unspoilt=0,
    ),
    Golden("color_cast", [u8(*[0, 0, 100] * 3), *each(0.5)], has_gray=False),
    Golden("color_temperature", [i32(70, 70, 70)], has_gray=False),
    Golden("lut", [u8(*range(255, -1, -1))]),
    Golden(
        "threshold",
        lambda channels: [np.full((3, channels), bound, np.float32) for bound in (30, 100)],
    ),
    Golden("color_to_greyscale", [0], has_gray=False),
    *(
        Golden("channel_permute", [i32(*[order] * 3)], f"_permOrder{k}", has_gray=False)
        for k, order in enumerate(ORDERS)
    ),
    Golden("flip", [i32(1, 1, 1), i32(0, 0, 0)]),
    Golden("crop", **CROPPED),
    Golden("crop_mirror_normalize", normalized_crop, **CROPPED),
    Golden("crop_and_patch", [squares(10, HALVES)] * 2),
    *(
        Golden(
            "resize",
            [squares(0, HALVES)[:, 2:], k],
            f"_interpolationType{name}",
            formula=RESIZE_DEFECTS.get(k),
            least_unspoilt=0.5,
            **HALVED,
        )
        for k, name in enumerate(FILTERS)
    ),
    Golden(
        "resize_crop_mirror",
        [squares(0, HALVES)[:, 2:], BILINEAR, i32(1, 1, 1)],
        rois=squares(0, [50] * 3),
        sides=HALVES,
        formula=resized_and_mirrored,
    ),
    Golden("resize_mirror_normalize", normalized_resize, formula=normalized, **HALVED),
    Golden("rotate", [*each(50), NEAREST], "_interpolationTypeNearestNeighbor"),
    Golden(
        "rotate",
        [*each(50), BILINEAR],
        "_interpolationTypeBilinear",
        formula=bilinear(lambda v, side: formulas.warped_positions(v, formulas.rotation(50))),
    ),
    Golden("remap", remap_tables(NEAREST), "_interpolationTypeNearestNeighbor"),
    Golden(
        "remap",
        remap_tables(BILINEAR),
        "_interpolationTypeBilinear",
        formula=bilinear(lambda v, side: np.add(half_mirrored(side), 0.0)),
    ),
    Golden("lens_correction", lens_parameters, inputs="lens_distortion"),
    *(
        Golden("box_filter", [size, REPLICATE], f"_kernelSize{size}", **blur(np.ones((size, size))))
        for size in (3, 5, 7, 9)
    ),
    *(
        Golden(
            "gaussian_filter",
            [*each(5), size, REPLICATE],
            f"_kernelSize{size}",
            **blur(formulas.gaussian(size, 5)),
        )
        for size in (3, 5, 7, 9)
    ),
    Golden("gridmask", [40, 0.6, 0.5, (0, 0)]),
    Golden("non_linear_blend", each(50)),
    Golden("water", each(2, 5, 5.8, 1.2, 10, 15)),
    Golden("vignette", each(6)),
    Golden("pixelate", [None, 87.5]),
    Golden("glitch", [i32(*[10, 10, 0, 0, 5, 5] * 3)], has_gray=False),
    Golden("erase", erase_parameters),
    Golden(
        "ricap",
        [
            i32(*np.arange(3).repeat(4)),
            i32([110, 0, 40, 72], [40, 0, 110, 72], [0, 72, 40, 78], [0, 72, 110, 78]),
        ],
        inputs="150x150_src1",
    ),
]


JPEG = Golden("jpeg_compression_distortion", [i32(50, 50, 50)])


def file_of(golden):
    return f"expected/{golden.operation}_u8_Tensor{golden.variant}.bin"


def run(rpp, archive, golden, channels):
    """For each image: its ROI, our result and RPP's."""
    images, sizes = decode(archive, golden.inputs, channels)
    layout = NHWC if channels == 3 else NCHW
    src, other = (
        Tensor.of(images, layout),
        Tensor.of(decode(archive, "mixed_src2", channels)[0], layout),
    )
    is_gray = channels == 1 or golden.operation == "color_to_greyscale"
    dst = Tensor((*images.shape[:3], 1 if is_gray else 3), layout=NCHW if is_gray else NHWC)
    rois = np.c_[0 * sizes, sizes] if golden.rois is None else golden.rois
    parameters = golden.parameters(channels) if callable(golden.parameters) else golden.parameters
    rpp.call(
        golden.operation, **arguments_for(golden.operation, src, dst, parameters, rois, other=other)
    )

    data = np.frombuffer(archive[file_of(golden)], np.uint8)
    theirs = (data[-dst.pixels.size :] if is_gray else data[: dst.pixels.size]).reshape(
        dst.pixels.shape
    )
    sizes = sizes if golden.sides is None else squares(0, golden.sides)[:, 2:]
    return [
        [
            part.astype(float)
            for part in (
                images[i, y : y + h, x : x + w],
                dst.pixels[i, :height, :width],
                theirs[i, :height, :width],
            )
        ]
        for i, ((x, y, w, h), (width, height)) in enumerate(zip(rois, sizes, strict=True))
    ]


@pytest.mark.parametrize(
    ("golden", "channels"),
    [
        pytest.param(golden, channels, id=f"{golden.operation}{golden.variant}-{channels}")
        for channels in (3, 1)
        for golden in GOLDENS
        if channels == 3 or golden.has_gray
    ],
)
def test_golden(rpp, archive, golden, channels):
    for roi, ours, theirs in run(rpp, archive, golden, channels):
        unspoilt = np.full(ours.shape, True)
        if golden.formula:
            intended, spoilt = (
                np.clip(golden.formula(roi, len(ours), as_rpp), 0, 255) for as_rpp in (False, True)
            )
            assert np.abs(ours - np.rint(intended)).max() <= 1
            assert np.nanmax(np.abs(theirs - np.rint(spoilt))) <= 1
            unspoilt = np.abs(intended - spoilt) < 0.5
            assert unspoilt.mean() > golden.least_unspoilt
        assert np.abs(ours - theirs)[unspoilt].max() <= 1


def blocks_of(plane):
    side = len(plane) // 8
    return plane[: 8 * side, : 8 * side].reshape(side, 8, side, 8).swapaxes(1, 2).reshape(-1, 8, 8)


def test_golden_jpeg(rpp, archive):
    """RPP works in floats, and libjpeg in integers. So a coefficient that is about half-way between
    two steps may go either way, and colours are rounded on their way in and out."""
    file = io.BytesIO()
    Image.new("L", (1, 1)).save(file, "JPEG", quality=50)
    steps = np.reshape(Image.open(file).quantization[0], (8, 8))
    u, x = np.ogrid[:8, :8]
    dct = np.cos((2 * x + 1) * u * np.pi / 16) * np.where(u, 0.5, np.sqrt(0.125))
    for roi, ours, theirs in run(rpp, archive, JPEG, 1):
        coefficients = dct @ blocks_of(roi - 128) @ dct.T
        is_clear = (np.abs(coefficients % steps - steps / 2) > 0.125).all((1, 2))
        assert is_clear.mean() > 0.5
        assert blocks_of(np.abs(ours - theirs))[is_clear].max() <= 1
    for roi, ours, theirs in run(rpp, archive, JPEG, 3):
        assert np.square(ours - theirs).mean() < np.square(roi - theirs).mean() / 10


def test_every_golden_file_is_used(archive):
    assert {name for name in archive if "expected" in name} == set(map(file_of, [*GOLDENS, JPEG]))
