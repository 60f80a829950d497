"""Every function on its seeded calls, with no need of NPP."""

import re

import numpy as np
import pytest

import npp_formulas
import npp_spatial_formulas
from npp_calls import Buffer, Form, Image, buffers_of, declared, ours
from npp_cases import Draw, case_of, maker_of
from npp_cases.geometry import image_list
from npp_cases.pixels import BYTES
from npp_formulas import images_of

FUNCTIONS = [function for function in declared().values() if maker_of(function)]


def families(pattern):
    found = {}
    for function in FUNCTIONS:
        if re.match(f"nppi({pattern})", function.name):
            found.setdefault(function.family, []).append(function)
    return pytest.mark.parametrize("functions", found.values(), ids=found)


def results(memory, functions, trials=(0, 1, 2, 3)):
    """Each call, with a function that gives what it left in a buffer."""
    for function, trial in ((f, trial) for f in functions for trial in trials):
        case = case_of(function, trial)
        status, arrays = memory.call(ours(), function, case.arguments, with_context=trial % 2)
        assert status >= 0, ours().pxf_last_error()
        left = dict(zip(map(id, buffers_of(case.arguments)), arrays, strict=True))
        yield function, case, lambda buffer, left=left: left[id(buffer)]


def assert_holds(image, array, values, tolerance, name, relative=0):
    """`values` fill the start of each axis of the image, and all else is as it was."""
    wanted, allowed = image.array.astype(float), np.zeros(array.shape)
    if array.dtype.kind != "f":
        values = np.clip(values, np.iinfo(array.dtype).min, np.iinfo(array.dtype).max)
    part = tuple(map(slice, values.shape))
    image.inside(wanted)[part] = values.astype(array.dtype)
    image.inside(allowed)[part] = tolerance + relative * abs(values)
    error = array - wanted
    assert (abs(error) <= allowed).all(), name
    if array.dtype.kind != "f" and "LUT" not in name:
        assert np.count_nonzero(error) <= 2 + values.size / 50, f"{name} rounds otherwise"


def test_every_function_on_pixels_has_seeded_calls():
    untried = [name for name, function in declared().items() if not maker_of(function)]
    assert [name for name in untried if not re.search("Stream|BufferSize", name)] == []


@families("")
def test_nothing_is_written_outside_a_region(on_host, functions):
    for function, case, after in results(on_host, functions, trials=[4]):
        for image in (b for b in buffers_of(case.arguments) if isinstance(b, Image)):
            changed = after(image) != image.array
            assert changed.sum() == image.inside(changed).sum(), function.name


@families("|".join(pattern.pattern[4:] for pattern, _ in npp_formulas.FORMULAS))
def test_formulas(memory, functions):
    for f, case, after in results(memory, functions):
        formula = next(found for pattern, found in npp_formulas.FORMULAS if pattern.match(f.name))
        values, planes = formula(f, case.arguments), npp_formulas.target_of(f, case.arguments)
        for image, part in zip(planes, np.dsplit(values, len(planes)), strict=True):
            assert_holds(image, after(image), part, case.tolerance, f.name, case.relative)


@families("ResizeBatch|GradientVector")
def test_calls_with_several_results(memory, functions):
    for f, case, after in results(memory, functions):
        formula = (
            npp_spatial_formulas.resize_batch if "Batch" in f.name else npp_spatial_formulas.prewitt
        )
        for image, values in formula(f, case.arguments):
            assert_holds(image, after(image), values, case.tolerance, f.name, case.relative)


@families("(RGB|BGR)ToY")
def test_conversions_to_video(memory, functions):
    for f, case, after in results(memory, functions):
        planes = npp_formulas.to_video(f, case.arguments)
        for image, values in zip(images_of(case.arguments)[-3:], planes, strict=True):
            assert_holds(image, after(image), values, 1, f.name)


@families("NV12ToYUV420|YCbCr420_")
def test_video_changes_its_planes(memory, functions):
    for f, case, after in results(memory, functions):
        width, height = (side // 2 for side in case.arguments[-1])
        luma, *chroma = (image.pixels for image in images_of(case.arguments)[: f.src.channels])
        luma = luma if "NV12" in f.name else luma[: 2 * height, : 2 * width]
        planes = luma, *np.dsplit(np.dstack(chroma)[:height, :width], f.dst.channels - 1)
        for image, values in zip(images_of(case.arguments)[f.src.channels :], planes, strict=True):
            assert_holds(image, after(image), values, 0, f.name)


@families("HistogramEven_")
def test_histograms(memory, functions):
    for f, case, after in results(memory, functions):
        image, _, counts, *levels, _ = case.arguments
        counts = counts if f.src.channels > 1 else [counts]
        for c, (count, low, high) in enumerate(np.reshape(levels, (3, -1)).T):
            width = (high - low) // (count - 1)
            bins = (image.pixels[..., c].astype(int) - low) // max(width, 1)
            bins = bins[(bins >= 0) & (bins < count - 1) & (width > 0)]
            wanted = [*np.bincount(bins, minlength=count - 1), -1, -1]
            assert after(counts[c]).tolist() == wanted, f.name


def call(memory, name, *arguments):
    status, arrays = memory.call(ours(), declared()[f"nppi{name}"], list(arguments))
    assert status == 0, ours().pxf_last_error()
    return arrays


def mapped(memory, name, samples, *before, after=()):
    """What a function that has a source, arguments, a destination and a size makes of one row."""
    f = declared()[f"nppi{name}"]
    src, dst = (
        Image.of(np.array([samples], f.src.dtype)),
        Image.of(np.zeros((1, len(samples)), f.dst.dtype)),
    )
    arrays = call(memory, name, src, *before, dst, src.size, *after)
    return arrays[1][0].tolist()


# The answers below are NPP's own.


def test_even_levels(on_host):
    levels = call(on_host, "EvenLevelsHost_32s", np.zeros(7, np.int32), 7, 10, 20)[0]
    assert levels.tolist() == [10, 12, 14, 16, 18, 19, 20]


def test_division_by_zero_saturates(memory):
    assert mapped(memory, "DivC_8u_C1RSfs", [0, 1, 200], 0, after=[3]) == [255, 255, 255]
    assert mapped(memory, "DivC_16s_C1RSfs", [0, 7, -7], 0, after=[9]) == [0, 32767, -32768]


def test_products_too_long_for_a_float_are_exact(memory):
    assert mapped(memory, "MulC_16u_C1RSfs", [3275, 29484], 21847, after=[15]) == [2183, 19657]


def test_a_negative_border_cuts_the_source(memory):
    src, dst = Image.of(np.uint8([[1, 2, 3], [4, 5, 6]])), Image.of(np.zeros((2, 3), np.uint8))
    arrays = call(memory, "CopyConstBorder_8u_C1R", src, src.size, dst, dst.size, -1, 1, 9)
    assert arrays[1].tolist() == [[9, 4, 5], [9, 9, 9]]


def test_a_table_of_all_bytes_maps_the_last_too(memory):
    tables = Buffer(np.arange(256, dtype=np.int32)[::-1]), Buffer(np.arange(256, dtype=np.int32))
    assert mapped(memory, "LUT_Linear_8u_C1R", [0, 255], after=[*tables, 256]) == [255, 0]


ROW = 0, 30, 60, 90, 120, 150, 180, 210


@pytest.mark.parametrize(
    ("side", "mode", "start"),
    [
        (4, 1, [0, 60, 120, 180]),
        (4, 2, [0, 60, 120, 180]),
        (4, 8, [15, 75, 135, 195]),
        (16, 4, [0, 6, 21, 38, 53]),
    ],
)
def test_a_resize_has_npps_grid(memory, side, mode, start):
    src, dst = Image.of(np.uint8([ROW] * 8)), Image.of(np.zeros((side, side), np.uint8))
    regions = [(image, image.size, (0, 0, *image.size)) for image in (src, dst)]
    row = call(memory, "Resize_8u_C1R", *regions[0], *regions[1], mode)[1][0]
    assert abs(row[: len(start)] - start).max() <= (side > 8)


@pytest.mark.parametrize("anchor", range(3))
def test_a_kernel_is_mirrored_and_its_quotient_cut(memory, anchor):
    src, dst = Image(np.uint8([ROW]), (4, 1), left=2), Image.of(np.zeros((1, 4), np.uint8))
    window = Buffer(np.int32([1, 0, 0])), (3, 1), (anchor, 0), 7
    row = call(memory, "Filter_8u_C1R", src, dst, dst.size, *window)[1][0]
    assert row.tolist() == [8, 12, 17, 21, 25, 30][anchor : anchor + 4]


@pytest.mark.parametrize(
    ("low", "columns"), [(0, range(12)), (40, [2, 3, 7, 8]), (41, [7, 8]), (401, [])]
)
def test_canny_keeps_every_ridge_that_reaches_the_low_threshold(memory, low, columns):
    """Steps of 10 and 100 have strengths of 40 and 400, on both of their sides."""
    src = Image.of(np.uint8([[0] * 3 + [10] * 5 + [110] * 4] * 6))
    dst, rest = Image.of(np.ones((6, 12), np.uint8)), (0, 200, low, 500, 2, 2, None)
    edges = call(memory, "FilterCannyBorder_8u_C1R", src, src.size, (0, 0), dst, dst.size, *rest)[1]
    assert (edges == 255 * np.isin(range(12), columns)).all()


# And these are what NPP refuses, or does not survive.


def test_any_float_can_be_set(memory):
    values, dst = np.float32([np.nan, -np.inf, 3]), Image.of(np.full((1, 2, 3), np.nan, np.float32))
    filled = call(memory, "Set_32f_C3R", values, dst, dst.size)[1]
    np.testing.assert_array_equal(filled[0], np.tile(values, 2))


def test_a_table_may_be_in_host_memory(memory):
    tables = np.int32([100, 0]), np.int32([10, 20]), 2
    assert mapped(memory, "LUT_Linear_8u_C1R", [9, 10, 15, 20], after=tables) == [9, 100, 50, 20]


def test_odd_sizes_are_mirrored_in_place(memory):
    image = Draw("mirror", 0).image(Form(np.dtype(np.uint8), 3, 3), (113, 113))
    array = call(memory, "Mirror_8u_C3IR", image, image.size, 2)[0]
    assert_holds(image, array, image.pixels[::-1, ::-1], 0, "the mirror")


@pytest.mark.parametrize("mode", [2, 8, 16], ids=["linear", "super", "lanczos"])
def test_a_batch_of_one_is_enlarged_by_any_filter(memory, mode):
    src, dst = Image.of(np.full((4, 4), 90, np.uint8)), Image.of(np.zeros((9, 9), np.uint8))
    shapes = src.size, (0, 0, 4, 4), dst.size, (0, 0, 9, 9)
    arrays = call(memory, "ResizeBatch_8u_C1R", *shapes, mode, image_list([src, dst], False), 1)
    assert (arrays[2] == 90).all()


def test_regions_of_a_resize_may_leave_their_images(memory):
    src, dst = Image.of(np.uint8([ROW] * 2)), Image.of(np.ones((2, 6), np.uint8))
    regions = src, src.size, (-2, 0, 16, 2), dst, dst.size, (-1, 0, 8, 2)
    assert call(memory, "Resize_8u_C1R", *regions, 1)[1].tolist() == [[0, 60, 120, 180, 1, 1]] * 2


def test_a_filter_works_in_place(memory):
    image = Image(np.uint8([ROW]), (6, 1), left=1)
    row = call(memory, "FilterBox_8u_C1R", image, image, image.size, (2, 1), (1, 0))[0][0]
    assert row.tolist() == [0, 15, 45, 75, 105, 135, 165, 210]


def test_a_gradient_gives_only_what_is_asked_for(memory):
    src, length = Image.of(np.uint8([ROW] * 3)), Image.of(np.zeros((3, 8), np.int16))
    results = None, 0, None, 0, length, None, 0
    name, rest = "GradientVectorPrewittBorder_8u16s_C1R", (src.size, 200, 2, 2)
    lengths = call(memory, name, src, src.size, (0, 0), *results, *rest)[1]
    assert lengths.tolist() == [[90, *[180] * 6, 90]] * 3


def test_a_region_of_a_mosaic_is_a_part_of_the_whole(memory):
    src, colours = Draw("mosaic", 0).image(BYTES, (12, 10)), []
    # The grid is that at the region's corner, and RGGB is GRBG from an odd column on.
    for roi, grid in ((0, 0, 12, 10), 1), ((3, 2, 7, 5), 3):
        dst = Image.of(np.zeros((roi[3], roi[2], 3), np.uint8))
        colours.append(
            dst.inside(call(memory, "CFAToRGB_8u_C1C3R", src, src.size, roi, dst, grid, 0)[1])
        )
    assert (colours[0][2:7, 3:10] == colours[1]).all()


def test_the_edges_of_a_region_are_a_part_of_the_whole(memory):
    pixels, edges = Draw("edges", 0).samples(BYTES.dtype, (10, 12)), []
    for offset, size in ((0, 0), (12, 10)), ((3, 1), (7, 5)):
        src, dst = Image(pixels, size, 1, *offset), Image.of(np.zeros(size[::-1], np.uint8))
        rest = dst, size, 0, 200, 200, 300, 2, 2, None
        edges.append(call(memory, "FilterCannyBorder_8u_C1R", src, (12, 10), offset, *rest)[1])
    assert edges[1].any()
    assert (edges[0][1:6, 3:10] == edges[1]).all()
