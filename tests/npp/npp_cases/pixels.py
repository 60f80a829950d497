"""Copies, conversions, arithmetic, tables and histograms."""

import numpy as np

from npp_calls import Buffer, Form

from . import Case, cases

BYTES = Form(np.dtype(np.uint8))


def with_ties(image, draw):
    """Makes half of a float image's samples multiples of a half."""
    chosen = draw.rng.random(image.array.shape) < 0.5
    image.array[chosen] = np.round(image.array[chosen] * 2) / 2


def scale_factor(function, draw, *choices):
    return [draw.choice(0, *choices)] if function.name.endswith("Sfs") else []


@cases("Copy_|RGBToGray_")
def copy(f, draw):
    size = draw.size()
    src, dst = draw.ends(f, size)
    grey = f.family == "RGBToGray"
    return Case([*src, *dst, size], grey * (1e-4 if f.dst.dtype.kind == "f" else 1))


@cases("Set_")
def fill(f, draw):
    size = draw.size()
    value = draw.values(f.dst if f.takes("[") else f.dst._replace(channels=1))
    spills = f.name == "nppiSet_16s_C2R" and draw.aligned and value[0] < 0
    defect = "the first value's sign may cover the second" * bool(spills)
    return Case([value, draw.image(f.dst, size), size], defect=defect)


@cases("Convert_")
def convert(f, draw):
    size = draw.size()
    (src,), (dst,) = draw.ends(f, size)
    if f.src.dtype == np.float32:
        src.array *= draw.choice(1, 1, 200)
        with_ties(src, draw)
    elif f.src.dtype.itemsize > 1 and f.src.dtype.kind != "f" and draw.trial % 2:
        src.array >>= 7
    rounding = [draw.trial % 3] if f.takes("RoundMode") else []
    return Case([src, dst, size, *rounding, *scale_factor(f, draw, 1, 2, 5, -1)])


@cases("Scale_")
def scale(f, draw):
    size = draw.size()
    src, dst = draw.ends(f, size)
    if f.takes("nMin"):
        ends = draw.choice((0, 1), (-1, 1), (0, 255), (-200.5, 133.25))
        return Case([*src, *dst, size, *ends], 1e-4 if f.dst.dtype.kind == "f" else 1)
    return Case([*src, *dst, size, *[draw.trial % 3] * f.takes("Hint")], 1)


@cases("SwapChannels_")
def swap(f, draw):
    size = draw.size()
    src, dst = draw.ends(f, size)
    fills = f.takes("nValue")
    order = draw.rng.integers(0, f.src.channels + 2 * fills, f.dst.channels, np.int32)
    defect = "it does not read the fourth channel" * ("C4C3" in f.name and 3 in order)
    return Case([*src, *dst, size, order, *draw.samples(f.src.dtype, int(fills))], defect=defect)


@cases("Copy(Const|Replicate)Border_")
def border(f, draw):
    inner, (left, top, right, bottom) = draw.size(), draw.rng.integers(0, 6, 4)
    outer = inner[0] + left + right, inner[1] + top + bottom
    if draw.trial % 4 == 3:  # the source is cut off
        outer = max(outer[0] - 7, 1), max(outer[1] - 7, 1)
    images = draw.image(f.src, inner), inner, draw.image(f.dst, outer), outer
    shifts = f.name == "nppiCopyReplicateBorder_8u_C3R" and images[2].step % 4 == 0
    arguments = [*images, top, left, *[draw.values(f.src)] * f.takes("Value")]
    return Case(arguments, defect="it may shift the picture" * shifts)


@cases("Mirror_")
def mirror(f, draw):
    size = draw.size(multiple=1 + f.in_place)
    src, dst = draw.ends(f, size)
    return Case([*src, *dst, size, draw.trial % 3])


@cases("Transpose_")
def transpose(f, draw):
    size = draw.size()
    return Case([draw.image(f.src, size), draw.image(f.dst, size[::-1]), size])


def spare_npp_a_fault(function, draw):
    """Its arithmetic on three bytes ends the CUDA context at some alignments."""
    draw.aligned |= "_8u_C3" in function.name


@cases("(Add|Sub|Mul|Div)C_")
def constant(f, draw):
    spare_npp_a_fault(f, draw)
    size = draw.size()
    src, dst = draw.ends(f, size)
    values = draw.samples(f.src.dtype, f.src.channels)
    if values.dtype.kind != "f":
        values >>= draw.choice(0, 4, 8 * values.itemsize - 4)
        values[values == 0] = 2
    bits = 8 * values.itemsize
    factors = {"MulC": (1, 3, bits - 4, bits), "DivC": (1, -1, -3, 4 - bits)}
    scale = scale_factor(f, draw, *factors.get(f.family, (1, 2, -1)))
    return Case([*src, values if len(values) > 1 else values[0], *dst, size, *scale])


@cases("(Add|Sub|AbsDiff)_")
def binary(f, draw):
    spare_npp_a_fault(f, draw)
    size = draw.size()
    src, dst = draw.ends(f, size)
    return Case([draw.image(f.src, size), *src, *dst, size, *scale_factor(f, draw, 1, 2, -1)])


@cases("CompareC_")
def compare(f, draw):
    size = draw.size()
    src, levels = draw.image(f.src, size), draw.samples(f.src.dtype, 3)
    src.array[...] = draw.rng.choice(levels, src.array.shape)
    values = draw.rng.choice(levels, f.src.channels)
    value = values if len(values) > 1 else values[0]
    return Case([src, value, draw.image(BYTES, size), size, draw.trial % 5])


def twist_matrix(draw):
    return (draw.rng.uniform(-0.6, 1, (3, 4)) * [1, 1, 1, 40]).astype(np.float32)


@cases("ColorTwist(32f)?_")
def twist(f, draw):
    size = draw.size()
    src, dst = draw.ends(f, size)
    return Case([*src, *dst, size, twist_matrix(draw)], 2e-4 if f.dst.dtype.kind == "f" else 1)


def level_range(dtype, draw):
    if dtype.kind == "f":
        return draw.choice((-300, 300), (-100, 200))
    least, most = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max) + 1
    quarter = (most - least) // 4
    cut = least + draw.integer(0, quarter), most - draw.integer(0, quarter)
    return cut if draw.trial % 2 else (least, most)


@cases("LUT_Linear_")
def linear_table(f, draw):
    size, dtype = draw.size(), f.src.dtype
    src, dst = draw.ends(f, size)
    kind = np.float32 if dtype.kind == "f" else np.int32
    counts = [draw.choice(2, 3, 9, 40) for _ in range(f.src.channels)]
    levels, values = [], []
    for count in counts:
        low, high = level_range(dtype, draw)
        between = draw.rng.choice(np.arange(low + 1, high), count - 2, replace=False)
        levels.append(Buffer(np.sort([low, *between, high]).astype(kind)))
        values.append(Buffer(draw.samples(dtype, count).astype(kind)))
    tables = values, levels, np.int32(counts)
    tables = tables if len(counts) > 1 else [table[0] for table in tables]
    areas = (
        np.diff(x.array * 1.0) * np.diff(y.array * 1.0) for x, y in zip(levels, values, strict=True)
    )
    defect = "its product overflows" * any(abs(area).max() >= 2**31 for area in areas)
    tolerance = 1e-3 if dtype.kind == "f" else dtype.itemsize - 1
    return Case([*src, *dst, size, *tables], tolerance, defect=defect)


@cases("HistogramEven_")
def histogram(f, draw):
    size, channels = draw.size(least=8), range(f.src.channels)
    levels = np.int32([draw.choice(2, 7, 17, 100, 256, 257) for _ in channels])
    low, high = np.int32([level_range(f.src.dtype, draw) for _ in channels]).T
    if f.src.channels > 1 or f.src.dtype.itemsize == 1:
        high -= (high - low) % (levels - 1)  # NPP would count what is left over past the last bin
    counts = [Buffer(np.full(count + 1, -1, np.int32)) for count in levels]
    lists = counts, levels, low.copy(), high.copy()
    lists = lists if len(levels) > 1 else [values[0] for values in lists]
    scratch = Buffer(np.zeros(6 << 20, np.uint8), compared=False)
    return Case([draw.image(f.src, size), size, *lists, scratch])


@cases("EvenLevelsHost_")
def even_levels(f, draw):
    count, low = draw.choice(2, 3, 7, 100, 256, 257), draw.integer(-50, 50)
    return Case([np.zeros(count + 1, np.int32), count, low, low + draw.integer(1, 900)])
