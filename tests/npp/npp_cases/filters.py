"""Filters, morphology, gradients, edges and mosaics."""

import numpy as np

from npp_calls import Buffer, Form

from . import Case, cases

MARGIN = 8
MASKS = {200: 3, 201: 5, 400: 7, 500: 9, 600: 11, 700: 13, 800: 15}
REPLICATE = 2


def filtering(f, draw, is_whole=False):
    """The arguments that all share. A Border twin's source ends somewhere in the margins."""
    size = draw.size()
    before, after = draw.rng.integers(0, 5, (2, 2)) * (draw.trial % 2 and not is_whole)
    return {
        "pSrc": draw.image(f.src, size, MARGIN),
        "oSrcSize": tuple(before + size + after),
        "oSrcOffset": tuple(before),
        "pDst": draw.image(f.dst, size),
        "oSizeROI": size,
        "eBorderType": REPLICATE,
    }


def scratch():
    """As the last buffer of a call, it has the rest of the Memory behind it."""
    return Buffer(np.zeros(1, np.uint8), compared=False)


def window(draw, is_centred=False):
    """Its size and anchor."""
    sizes = (3, 3), (5, 5), (4, 2), (7, 7), (1, 5), (9, 9), (3, 6)
    size = sizes[(draw.trial + draw.first) % (2 if draw.aligned else len(sizes))]
    is_centred = is_centred or draw.integer(0, 1)
    return size, tuple(side // 2 if is_centred else draw.integer(0, side - 1) for side in size)


def summed(f, arguments, is_exact=True):
    if f.dst.dtype.kind == "f":
        return Case(arguments, 2e-3, max(np.finfo(f.dst.dtype).eps, 1e-6))
    return Case(arguments, int(not is_exact))


@cases("Filter(Border)?(32f)?_")
def convolution(f, draw):
    size, anchor = window(draw)
    weights = draw.rng.integers(-2, 5, size[::-1], np.int32)
    divisor = max(abs(weights.sum()), 1) if draw.trial % 4 else 8
    kernel = weights if f.takes("nDivisor") else np.float32(weights / (divisor + 0.137))
    own = {"pKernel": Buffer(kernel), "oKernelSize": size, "oAnchor": anchor, "nDivisor": divisor}
    return summed(f, f.arguments(**filtering(f, draw), **own), f.takes("nDivisor"))


@cases("Filter(Box|Median)(Border)?_")
def box_or_median(f, draw):
    size, anchor = window(draw)
    arguments = f.arguments(**filtering(f, draw), oMaskSize=size, oAnchor=anchor, pBuffer=scratch())
    halves_apart = "Median" in f.name and "16s" in f.name and np.prod(size) % 2 == 0
    return summed(f, arguments, not halves_apart)


@cases("FilterGauss")
def gauss(f, draw):
    mask = list(MASKS)[(draw.trial + draw.first) % len(MASKS)]
    return summed(f, f.arguments(**filtering(f, draw), eMaskSize=mask), is_exact=False)


@cases("FilterSharpen|FilterSobel")
def fixed(f, draw):
    return summed(f, f.arguments(**filtering(f, draw), eMaskSize=200 + draw.trial // 2 % 2))


def with_top_row_repeated(image, rows_above):
    """Under a tall mask, NPP reads the second row of all in place of the first."""
    image.array[image.top - rows_above] = image.array[image.top - rows_above + 1]
    return image


@cases("Erode|Dilate")
def morphology(f, draw):
    # Without Border, NPP gives stray values for any other anchor.
    size, anchor = window(draw, is_centred="Border" not in f.name)
    mask = draw.rng.integers(0, 3, size[::-1], np.uint8)
    mask.flat[draw.integer(0, mask.size - 1)] = 200
    shared = filtering(f, draw)
    if "Border" not in f.name and size[1] > size[0]:
        shared["pSrc"] = with_top_row_repeated(shared["pSrc"], anchor[1])
    return Case(f.arguments(**shared, pMask=Buffer(mask), oMaskSize=size, oAnchor=anchor))


@cases("GradientVectorPrewitt")
def prewitt(f, draw):
    shared = filtering(f, draw)
    forms = {
        "pDstX": f.dst,
        "pDstY": f.dst,
        "pDstMag": f.dst,
        "pDstAngle": Form(np.dtype(np.float32)),
    }
    results = {name: draw.image(form, shared["oSizeROI"]) for name, form in forms.items()}
    if f.src.dtype.kind == "f":  # so that no rounding decides which channel is the strongest
        shared["pSrc"].array.round(out=shared["pSrc"].array)
    arguments = f.arguments(**shared, **results, eMaskSize=200, eNorm=1 + draw.trial // 2 % 2)
    return Case(arguments, 1e-4, 1e-6)


@cases("FilterCannyBorder_")
def canny(f, draw):
    kernel, mask, gain = draw.choice((0, 200, 1), (0, 201, 12), (1, 200, 4))
    low = gain * draw.integer(20, 400)
    own = {"eFilterType": kernel, "eMaskSize": mask, "eNorm": draw.integer(1, 2)}
    own |= {"nLowThreshold": low, "nHighThreshold": low + gain * draw.integer(0, 300)}
    shared = filtering(f, draw, is_whole=True)
    defect = "it drops half of the weak ridges" * (shared["oSizeROI"][0] % 2)
    return Case(f.arguments(**shared, **own, pDeviceBuffer=scratch()), defect=defect)


@cases("CFAToRGB")
def mosaic(f, draw):
    size = draw.size(least=4, multiple=2)
    src, dst = draw.ends(f, size)
    return Case([*src, size, (0, 0, *size), *dst, draw.trial % 4, 0], 1)
