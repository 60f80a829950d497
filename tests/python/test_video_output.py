"""rgb_to_yuv: NV12, P010 and I420 targets, and YCbCr."""

import numpy as np
import pytest

import pixfuse
import reference
from harness import assert_near, assert_right, assert_same, expect, noise, picture, to_layout

SHRINKING = [{}, {"siting": "center"}, {"siting": "top_left"}, {"chroma": "nearest"}]


def want_planes(image, dtype="u8", shrinking=None, **coding):
    y, *chroma = np.moveaxis(reference.color.yuv_of(image, dtype, **coding), -1, 0)
    return [y, *(reference.color.shrink_chroma(plane, **shrinking or {}) for plane in chroma)]


def planes_of(frame, layout):
    luma, chroma = np.split(frame, [len(frame) // 3 * 2])
    if layout == "nv12":
        return luma, chroma[:, ::2], chroma[:, 1::2]
    return luma, *chroma.reshape(2, len(chroma), -1)


def assert_planes(got, want, dtype="u8", top=None):
    for name, plane, values in zip("yuv", got, want, strict=True):
        values = np.clip(values, 0, top or reference.WHITE[dtype])
        assert_right(plane, reference.Picture(values, dtype), (name, plane.shape))


def into_planes(device, image, layout, **args):
    """Each plane is a region of its own allocation, whose rest must stay as it was."""
    height, width = image.shape[:2]
    half = ((height + 1) // 2, (width + 1) // 2)
    shapes = [(height, width), *([(half[0], 2 * half[1])] if layout == "nv12" else [half, half])]
    canvases = [device.put(np.full((h + 2, w + 5), 7, np.uint8)) for h, w in shapes]
    out = tuple(canvas[1:-1, 3:-2] for canvas in canvases)
    assert pixfuse.rgb_to_yuv(device.put(image), out_layout=layout, out=out, **args) is out
    planes = [plane.copy() for plane in device.get(out)]
    for canvas in device.get(canvases):
        canvas[1:-1, 3:-2] = 7
        assert (canvas == 7).all()
    return [planes[0], planes[1][:, ::2], planes[1][:, 1::2]] if layout == "nv12" else planes


@pytest.mark.parametrize("layout", ["nv12", "i420"])
@pytest.mark.parametrize("shrinking", SHRINKING, ids=str)
def test_each_siting_at_any_size(device, rng, layout, shrinking):
    for size in [(1, 1), (3, 3), (2, 64), (18, 70), (7, 513), (6, 1024), (21, 1333)]:
        image = noise(rng, (*size, 3))
        got = into_planes(device, image, layout, **shrinking)
        assert_planes(got, want_planes(picture(image), shrinking=shrinking))


@pytest.mark.parametrize(
    ("dtype", "color", "layout", "coding", "result"),
    [
        ("u8", "bgra", "hwc", {"matrix": "bt709"}, "u8"),
        ("u8", "bgr", "chw", {"range": "full", "dtype": "u16"}, "u16"),
        ("u16", "rgba", "hwc", {"matrix": "bt2020"}, "u16"),
        ("f16", "rgb", "chw", {"range": "full"}, "u8"),
        ("f32", "rgb", "hwc", {}, "u8"),
    ],
)
def test_types_and_colors(device, rng, dtype, color, layout, coding, result):
    images = noise(rng, (2, 10, 300, len(color)), dtype)
    args = {"layout": layout, "color": color, "out_layout": "nv12", **coding}
    got = device.call(pixfuse.rgb_to_yuv, to_layout(images, layout), **args)
    for frame, image in zip(got, images, strict=True):
        want = want_planes(picture(image, color), **coding | {"dtype": result})
        assert_planes(planes_of(frame, "nv12"), want, result)


@pytest.mark.parametrize("layout", ["nv12", "i420", "hwc"])
@pytest.mark.parametrize(("align", "step"), [("high", 64), ("low", 1)])
def test_ten_bits(device, rng, layout, align, step):
    """Pure blue at the full range is half a step beyond the last level."""
    image = noise(rng, (12, 280, 3))
    image[4:8, 8:80] = (0, 0, 255)
    coding = {"range": "full", "bits": 10}
    got = device.call(pixfuse.rgb_to_yuv, image, out_layout=layout, align=align, **coding)
    assert not (got % step).any()
    assert got.max() == 1023 * step
    if layout == "hwc":
        want = reference.color.yuv_of(picture(image), "u16", align="low", **coding)
        got, want = np.moveaxis(got, -1, 0), np.moveaxis(want, -1, 0)
    else:
        got, want = (
            planes_of(got, layout),
            want_planes(picture(image), "u16", align="low", **coding),
        )
    assert_planes([plane // step for plane in got], want, "u16", 1023)


@pytest.mark.parametrize(
    ("matrix", "red"),
    [("bt601", (81, 90, 240)), ("bt709", (63, 102, 240)), ("bt2020", (74, 97, 240))],
)
def test_known_colors(device, matrix, red):
    colors = np.array([[0, 0, 0], [255, 255, 255], [255, 0, 0]], np.uint8)
    images = np.broadcast_to(colors[:, None, None], (3, 4, 600, 3))
    got = device.call(pixfuse.rgb_to_yuv, images, matrix=matrix, out_layout="nv12")
    for frame, want in zip(got, [(16, 128, 128), (235, 128, 128), red], strict=True):
        assert [np.unique(plane).tolist() for plane in planes_of(frame, "nv12")] == [
            [v] for v in want
        ]


def test_i420_agrees_with_opencv(device, rng):
    cv2 = pytest.importorskip("cv2")
    image = noise(rng, (32, 90, 3))
    got = device.call(pixfuse.rgb_to_yuv, image, from_="bgr", chroma="nearest", out_layout="i420")
    assert_near(got, cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420), 1)


def test_the_full_range_is_the_ycbcr_of_jpeg(device, rng):
    cv2 = pytest.importorskip("cv2")
    image = noise(rng, (31, 90, 3))
    got = device.call(pixfuse.rgb_to_yuv, image, range="full")
    assert_near(got, cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb)[..., [0, 2, 1]], 1)


@pytest.mark.parametrize("siting", ["left", "center", "top_left"])
def test_a_ramp_comes_back_in_place(device, siting):
    """Chroma that was off by half a pixel would be off by hundreds of these levels."""
    y, x = np.mgrid[:16, :16] * 4000
    image = np.dstack([x, np.full_like(x, 30000), y]).astype(np.uint16)
    frame = device.call(pixfuse.rgb_to_yuv, image, siting=siting, out_layout="nv12")
    back = device.call(pixfuse.yuv_to_rgb, frame, siting=siting, layout="nv12")
    assert_near(back[2:-2, 2:-2], image[2:-2, 2:-2], 3)


@pytest.mark.parametrize(
    ("steps", "passes"),
    [
        ([("crop", {"box": (3, 5, 300, 20)}), ("flip", {}), ("brightness", {"alpha": 1.5})], 1),
        ([("pad", {"left": 3, "right": 1, "top": 1, "fill": 114})], 1),
        ([("convert_color", {"to": "bgr"})], 1),
        ([("resize", {"width": 120, "height": 14})], 2),
    ],
)
def test_it_ends_a_chain(device, rng, steps, passes):
    images = [noise(rng, (27, 310, 3)), noise(rng, (29, 304, 3))]
    if steps[0][0] == "convert_color":
        images = [image[1:] for image in images]
    chain = device.pipeline(steps).rgb_to_yuv()
    assert chain.explain(images, out_layout="i420").count("pass ") == passes
    for frame, image in zip(device.call(chain, images, out_layout="i420"), images, strict=True):
        before = expect(steps, image)
        if passes > 1:
            before = picture(device.run(steps, image))
        assert_planes(planes_of(frame, "i420"), want_planes(before))


def test_strict_equals_separate_calls(device, rng):
    image = noise(rng, (10, 300, 3))
    first, second = (
        pixfuse.Pipeline("brightness alpha=1.3"),
        pixfuse.Pipeline("rgb_to_yuv out_layout=nv12"),
    )
    assert_same(
        device.call(first + second, image, strict=True),
        device.call(second, device.call(first, image)),
    )


def test_threads_may_share_an_image_at_any_row(rng):
    images = noise(rng, (3, 30, 9000, 3))
    for frame, image in zip(pixfuse.rgb_to_yuv(images, out_layout="nv12"), images, strict=True):
        assert_planes(planes_of(frame, "nv12"), want_planes(picture(image)))


@pytest.mark.parametrize(
    ("chain", "shape", "keywords", "message"),
    [
        (
            "flip",
            (4, 6, 3),
            {"out_layout": "nv12"},
            "dst: .*nv12, so the chain must end with rgb_to_yuv",
        ),
        (
            "rgb_to_yuv flip",
            (4, 6, 3),
            {"out_layout": "i420"},
            "flip: nothing can follow rgb_to_yuv into i420",
        ),
        (
            "rgb_to_yuv out_layout=nv12",
            (4, 6, 3),
            {"out_layout": "i420"},
            "i420, but the chain asks for nv12",
        ),
        (
            "rgb_to_yuv out_layout=nv12",
            (4, 5, 3),
            {},
            "5x4 does not fit one array.*tuple of planes",
        ),
        ("rgb_to_yuv out_layout=nv12", (4, 6, 3), {"dtype": "f32"}, "as u8 or u16, not f32"),
        (
            "rgb_to_yuv out_layout=nv12 bits=10",
            (4, 6, 3),
            {"dtype": "u8"},
            "nv12 of u16, but dst is u8",
        ),
        ("rgb_to_yuv bits=10 dtype=u8", (4, 6, 3), {}, "bits is for Y, U and V in u16"),
        ("rgb_to_yuv", (4, 6, 1), {}, "needs red, green and blue.*convert_color to=rgb"),
        ("rgb_to_yuv from=bgra", (4, 6, 3), {}, "from=bgra has 4 channel"),
    ],
)
def test_refusals(chain, shape, keywords, message):
    with pytest.raises(ValueError, match=message):
        pixfuse.Pipeline(chain)(np.zeros(shape, np.uint8), **keywords)
