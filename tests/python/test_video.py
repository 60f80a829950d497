"""Video sources: NV12, P010, I420, YUYV and UYVY."""

import numpy as np
import pytest

import pixfuse
import reference
from harness import assert_near, assert_right, assert_same, dtype_of, noise

LAYOUTS = ["nv12", "i420"]


def random_planes(rng, height, width, dtype="u8"):
    chroma = ((height + 1) // 2, (width + 1) // 2)
    return noise(rng, (height, width), dtype), noise(rng, chroma, dtype), noise(rng, chroma, dtype)


def as_tuple(planes, layout):
    y, u, v = planes
    return (y, np.stack([u, v], -1)) if layout == "nv12" else planes


def as_frame(planes, layout):
    flat = np.concatenate([plane.ravel() for plane in as_tuple(planes, layout)])
    return flat.reshape(-1, planes[0].shape[1])


def in_full(planes, **enlarging):
    y, u, v = planes
    chroma = [reference.color.enlarge_chroma(plane, *y.shape, **enlarging) for plane in (u, v)]
    return reference.Picture(np.dstack([y, *chroma]), dtype_of(y))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "enlarging",
    [{}, {"siting": "center"}, {"siting": "top_left"}, {"chroma": "nearest"}],
    ids=str,
)
def test_each_siting(device, rng, layout, enlarging):
    for height, width in [(3, 3), (1, 1), (18, 70), (21, 133)]:
        planes = random_planes(rng, height, width)
        got = device.call(pixfuse.yuv_to_rgb, as_tuple(planes, layout), layout=layout, **enlarging)
        assert_right(got, reference.color.yuv_to_rgb(in_full(planes, **enlarging)), (height, width))


@pytest.mark.parametrize(("layout", "dtype"), [("nv12", "u16"), ("i420", "f32")])
def test_deep_samples(device, rng, layout, dtype):
    planes = random_planes(rng, 18, 22, dtype)
    got = device.call(pixfuse.yuv_to_rgb, as_frame(planes, layout), layout=layout, matrix="bt2020")
    assert_right(got, reference.color.yuv_to_rgb(in_full(planes), "bt2020"))


@pytest.mark.parametrize(("layout", "align", "step"), [("nv12", "high", 64), ("i420", "low", 1)])
@pytest.mark.parametrize(("range_", "black", "white"), [("limited", 64, 940), ("full", 0, 1023)])
def test_ten_bits(device, rng, layout, align, step, range_, black, white):
    """The first is P010, and the second FFmpeg's yuv420p10."""
    args = {"range": range_, "bits": 10, "align": align}
    grays = np.array([[black, white], [black, white], [512, 512]], np.uint16) * step
    got = device.call(pixfuse.yuv_to_rgb, grays, layout=layout, **args)
    assert_same(got, np.broadcast_to([[0], [65535]], (2, 2, 3)))

    planes = tuple(plane // 64 * step for plane in random_planes(rng, 18, 22, "u16"))
    got = device.call(pixfuse.yuv_to_rgb, as_frame(planes, layout), layout=layout, **args)
    assert_right(got, reference.color.yuv_to_rgb(in_full(planes), **args))


def test_the_low_bits_of_p010_are_a_fraction(device, rng):
    frame = as_frame(random_planes(rng, 18, 22, "u16"), "nv12")
    dirty, clean = (
        device.call(pixfuse.yuv_to_rgb, f, layout="nv12", bits=10) for f in (frame, frame & 0xFFC0)
    )
    assert_near(dirty, clean, 65535 * (1 / 876 + 1.772 / 896))  # a step of luma and one of chroma
    assert_same(dirty, device.call(pixfuse.yuv_to_rgb, frame, layout="nv12"))


def test_bits_are_for_u16():
    with pytest.raises(
        ValueError, match="yuv_to_rgb: bits is for Y, U and V in u16, but they are u8"
    ):
        pixfuse.yuv_to_rgb(np.zeros((3, 2), np.uint8), layout="nv12", bits=10)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_way_to_give_frames(device, rng, layout):
    frames = [random_planes(rng, 10, 14) for _ in range(3)]
    tuples = [as_tuple(planes, layout) for planes in frames]
    arrays = [as_frame(planes, layout) for planes in frames]
    stacked_planes = tuple(map(np.stack, zip(*tuples, strict=True)))
    flat_chroma = tuple(plane.reshape(*plane.shape[:2], -1) for plane in stacked_planes)
    for src in (tuples, arrays, np.stack(arrays), stacked_planes, flat_chroma):
        got = device.call(pixfuse.yuv_to_rgb, src, layout=layout)
        for result, planes in zip(got, frames, strict=True):
            assert_right(result, reference.color.yuv_to_rgb(in_full(planes)))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_frame_with_a_pitch(device, rng, layout):
    frame = as_frame(random_planes(rng, 10, 14), layout)
    pitched = device.put(np.pad(frame, ((0, 0), (0, 18))))[:, :14]
    got = device.get(pixfuse.yuv_to_rgb(pitched, layout=layout))
    assert_same(got, device.call(pixfuse.yuv_to_rgb, frame, layout=layout))


def test_planes_in_separate_allocations_with_their_own_pitches(device, rng):
    planes = random_planes(rng, 750, 1333)
    y, uv = as_tuple(planes, "nv12")
    pitched_y = device.put(np.pad(y, ((0, 0), (0, 2048 - 1333))))[:, :1333]
    pitched_uv = device.put(np.pad(uv, ((0, 0), (0, 960 - 667), (0, 0))))[:, :667]
    got = device.get(pixfuse.yuv_to_rgb((pitched_y, pitched_uv), layout="nv12"))
    assert_right(got, reference.color.yuv_to_rgb(in_full(planes)))


def test_a_black_frame_is_zero_to_the_last_column(device):
    planes = (np.full((750, 1333), 16, np.uint8), np.full((375, 667, 2), 128, np.uint8))
    assert_same(device.call(pixfuse.yuv_to_rgb, planes, layout="nv12"), np.zeros((750, 1333, 3)))


@pytest.mark.parametrize(
    ("matrix", "limited", "full"),
    [
        ("bt601", (188, 98, 65), (179, 100, 70)),
        ("bt709", (196, 105, 62), (186, 106, 68)),
        ("bt2020", (192, 99, 61), (182, 101, 67)),
    ],
)
def test_known_colors(device, matrix, limited, full):
    frame = np.array([[120, 120], [120, 120], [100, 170]], np.uint8)
    for name, color in [("limited", limited), ("full", full)]:
        got = device.call(pixfuse.yuv_to_rgb, frame, layout="nv12", matrix=matrix, range=name)
        assert_same(got, np.broadcast_to(color, (2, 2, 3)))


@pytest.mark.parametrize(
    ("args", "chroma"),
    [
        ({"siting": "left"}, [100, 150, 200, 200]),
        ({"siting": "center"}, [100, 125, 175, 200]),
        ({"chroma": "nearest"}, [100, 100, 200, 200]),
    ],
    ids=["left", "center", "repeated"],
)
def test_known_chroma(device, args, chroma):
    planes = tuple(np.array(p, np.uint8) for p in ([[100] * 4] * 2, [[100, 200]], [[128, 128]]))
    got = device.call(pixfuse.yuv_to_rgb, planes, layout="i420", range="full", **args)
    assert_same(np.rint((got[0, :, 2] - 100.0) / 1.772 + 128), chroma)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("antialias", [True, False])
def test_video_to_a_tensor_clamps_before_it_resizes(device, rng, layout, antialias):
    planes = random_planes(rng, 54, 96)
    steps = [
        ("yuv_to_rgb", {"matrix": "bt709"}),
        ("crop", {"box": (3, 5, 80, 41)}),
        ("flip", {}),
        ("letterbox", {"width": 33, "height": 32, "fill": 114, "antialias": antialias}),
        ("normalize", {}),
    ]
    got = device.run(steps, as_frame(planes, layout), layout=layout, out_layout="chw")
    assert_near(np.moveaxis(got, 0, -1), reference.run(steps, in_full(planes)).values, 0.1 / 255)


PACKED = ["yuyv", "uyvy"]


def random_422(rng, height, width, dtype="u8"):
    return tuple(noise(rng, (height, size), dtype) for size in (width, width // 2, width // 2))


def as_pairs(planes, layout):
    y, u, v = planes
    chroma = np.stack([u, v], -1).reshape(y.shape)
    return np.dstack([y, chroma] if layout == "yuyv" else [chroma, y])


@pytest.mark.parametrize("layout", PACKED)
@pytest.mark.parametrize("enlarging", [{}, {"siting": "center"}, {"chroma": "nearest"}], ids=str)
def test_422_at_each_siting(device, rng, layout, enlarging):
    for height, width in [(1, 2), (3, 6), (5, 18), (21, 134), (4, 1100)]:
        planes = random_422(rng, height, width)
        got = device.call(pixfuse.yuv_to_rgb, as_pairs(planes, layout), layout=layout, **enlarging)
        assert_right(got, reference.color.yuv_to_rgb(in_full(planes, **enlarging)), (height, width))


@pytest.mark.parametrize("layout", PACKED)
def test_422_agrees_with_opencv(device, rng, layout):
    cv2 = pytest.importorskip("cv2")
    y, u, v = random_422(rng, 31, 90)
    frame = as_pairs((np.maximum(y, 16), u, v), layout)  # OpenCV raises darker luma to black
    want = cv2.cvtColor(frame, getattr(cv2, f"COLOR_YUV2RGB_{layout.upper()}"))
    assert_near(device.call(pixfuse.yuv_to_rgb, frame, layout=layout, chroma="nearest"), want, 1)


@pytest.mark.parametrize(("layout", "dtype"), [("yuyv", "u16"), ("uyvy", "u8")])
def test_422_in_batches_lists_and_regions(device, rng, layout, dtype):
    frames = [random_422(rng, 9, 40, dtype) for _ in range(3)]
    stack = np.stack([as_pairs(planes, layout) for planes in frames])
    region = device.put(np.pad(stack, ((0, 0), (1, 2), (3, 4), (0, 0))))[:, 1:-2, 3:-4]
    for src in (device.put(stack), device.put(list(stack)), region):
        got = device.get(pixfuse.yuv_to_rgb(src, layout=layout))
        for result, planes in zip(got, frames, strict=True):
            assert_right(result, reference.color.yuv_to_rgb(in_full(planes)))


@pytest.mark.parametrize(("layout", "antialias"), [("yuyv", False), ("uyvy", True)])
def test_422_to_a_tensor(device, rng, layout, antialias):
    planes = random_422(rng, 54, 96)
    steps = [
        ("yuv_to_rgb", {}),
        ("crop", {"box": (3, 5, 80, 41)}),
        ("flip", {}),
        ("letterbox", {"width": 33, "height": 32, "fill": 114, "antialias": antialias}),
        ("normalize", {}),
    ]
    got = device.run(steps, as_pairs(planes, layout), layout=layout)
    assert_near(got, reference.run(steps, in_full(planes)).values, 0.1 / 255)


@pytest.mark.parametrize("shape", [(4, 8), (4, 5, 2), (4, 6, 3)])
def test_422_of_another_shape_is_refused(shape):
    with pytest.raises(ValueError, match=r"src: a yuyv frame must have the shape \(H, W, 2\)"):
        pixfuse.yuv_to_rgb(np.zeros(shape, np.uint8), layout="yuyv")


def test_422_is_converted_before_anything_else():
    assert pixfuse.Pipeline("yuv_to_rgb").output_shape((5, 4, 6, 2), layout="uyvy") == (5, 4, 6, 3)
    with pytest.raises(ValueError, match="src is uyvy, so the chain must start with yuv_to_rgb"):
        pixfuse.flip(np.zeros((4, 6, 2), np.uint8), layout="uyvy")
