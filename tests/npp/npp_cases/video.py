"""Conversions to, from and between the layouts of video."""

import re

import numpy as np

from npp_calls import Form

from . import Case, cases
from .pixels import twist_matrix


def video_image(f, draw, form, size, is_source):
    """The arguments for an image of Y, U and V."""
    (width, height), plane = size, Form(form.dtype)
    half = (width + 1) // 2, height if "422" in f.name else (height + 1) // 2
    if form.samples == 2:
        return [draw.image(Form(form.dtype, 4, 4), half)]
    if form.channels == 3:
        planes = [draw.image(plane, sides) for sides in (size, half, half)]
        return [planes, np.int32([image.step for image in planes])]
    step, pairs = 4 * (width // 4 + draw.integer(3, 5)), Form(form.dtype, 2, 2)  # as NPP demands
    luma = draw.image(plane, size, spare=step - width)
    chroma = draw.image(pairs, half, spare=step // 2 - half[0])
    if f.takes("SrcY" if is_source else "DstY"):
        return [luma, draw.image(pairs, half)]
    return [[luma, chroma], np.int32([luma.step] * 2) if f.takes("Step[2]") else luma.step]


def colour_image(f, draw, form, size, is_source):
    return draw.planes(form, size)


@cases("(NV12|YUV42.|YCbCr420|CbYCr422)(To|_)|(RGB|BGR)To(YUV|YCbCr)420")
def video(f, draw):
    takes_odd_sizes = not re.search("NV12To(RGB|BGR)|_C2C", f.name)  # NPP's, that is
    size = draw.size(least=2, multiple=1 if draw.trial % 4 == 3 and takes_odd_sizes else 2)
    src = colour_image if re.match("RGB|BGR", f.family) else video_image
    dst = colour_image if re.search("(RGB|BGR)$", f.family) else video_image
    arguments = [*src(f, draw, f.src, size, True), *dst(f, draw, f.dst, size, False), size]
    arguments += [twist_matrix(draw)] if f.takes("aTwist") else []
    arguments += [draw.integer(0, 255)] if f.takes("nAlpha") else []
    is_broken = bool(re.match("nppiYUV420To.*P3C4R", f.name))
    return Case(arguments, int(src is not dst), defect="it reads every fourth pixel" * is_broken)
