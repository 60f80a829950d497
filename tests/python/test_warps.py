"""Warps against OpenCV and torchvision, on wild positions, and their refusals."""

import numpy as np
import pytest

import pixfuse
import reference
from harness import (
    assert_near,
    assert_right,
    assert_same,
    expect,
    from_layout,
    noise,
    picture,
    to_layout,
)
from pixfuse import each
from samples.trial import BORDERS
from samples.warps import TILT, TURN, WIDE

FILTERS = ["nearest", "linear", "cubic"]


def own_positions(height, width):
    return np.dstack(np.mgrid[:height, :width][::-1]).astype(np.float32)


@pytest.mark.parametrize("filter", FILTERS)
@pytest.mark.parametrize("dtype", ["u8", "u16"])
def test_an_identity_changes_nothing(device, rng, filter, dtype):
    image = noise(rng, (35, 70, 3), dtype)
    image[-1] = image[:, -1] = reference.WHITE[dtype]
    for step in [
        ("warp_perspective", {"matrix": 3 * np.eye(3)}),
        ("remap", {"map": own_positions(35, 70)}),
        ("lens_correction", {"camera": WIDE, "distortion": [0]}),
        ("rotate", {"angle": -720}),
        ("affine", {}),
        ("water", {"amplitude": 0}),
    ]:
        assert_same(device.run([(step[0], {**step[1], "filter": filter})], image), image, step[0])


@pytest.mark.parametrize(
    ("dtype", "channels"),
    [("u8", 1), ("u8", 2), ("u8", 3), ("u8", 4), ("u16", 3), ("f16", 4), ("f32", 3), ("f32", 4)],
)
def test_turns_of_each_size_of_pixel(device, rng, dtype, channels):
    image = noise(rng, (203, 277, channels), dtype)
    for turns, got in enumerate(device.call(pixfuse.rotate90, image, turns=each(range(4)))):
        assert_same(got, np.rot90(image, turns), turns)


@pytest.mark.parametrize("filter", FILTERS)
@pytest.mark.parametrize(("dtype", "channels"), [("u8", 1), ("u8", 3), ("u16", 2)])
def test_shrinking_and_growing(device, rng, filter, dtype, channels):
    """Small scales make boxes of taps that are too large to copy."""
    image = noise(rng, (150, 290, channels), dtype)
    scales = [0.0613, 0.4713, 1.0719, 9.3137]
    args = {"angle": 44.3, "filter": filter, "border": "reflect"}
    got = device.call(pixfuse.affine, image, scale=each(scales), **args)
    for result, scale in zip(got, scales, strict=True):
        assert_right(result, expect([("affine", {"scale": scale, **args})], image), scale)


@pytest.mark.parametrize(
    ("border", "filter"), list(zip([*BORDERS, "constant"], FILTERS * 2, strict=True))
)
def test_a_map_of_wild_positions(device, rng, border, filter):
    image = noise(rng, (230, 190, 3))
    wild = [np.nan, np.inf, -np.inf, 3e38, -3e38, 2.0**31, -(2.0**31), 2.0**26, 1e7, -1e6]
    smooth = own_positions(40, 150) * np.float32(1.13)
    for positions in (smooth, rng.uniform(-9, 240, smooth.shape).astype(np.float32)):
        chosen = rng.random(positions.shape) < 0.02
        positions[chosen] = rng.choice(wild, chosen.sum())
        step = ("remap", {"map": positions, "border": border, "filter": filter})
        assert_right(device.run([step], image), expect([step], image))


def test_a_horizon_in_the_picture(device, rng):
    image = noise(rng, (90, 140, 3))
    matrix = [[1, 0.3, -20], [0.1, 1, -30], [1 / 64, 1 / 128, -1]]
    step = ("warp_perspective", {"matrix": matrix, "inverse": True, "fill": 7})
    assert_right(device.run([step], image), expect([step], image))


def test_positions_far_along_a_row_are_exact(device, rng):
    image = noise(rng, (3, 33000, 1), "u16")
    step = ("warp_perspective", {"matrix": [[1.0003, 0, 0.3], [0, 1, 0.2], [1e-8, 0, 1]]})
    assert_right(device.run([step], image), expect([step], image))


def test_one_map_serves_all_and_one_image_serves_many_maps(device, rng):
    images = noise(rng, (3, 9, 11, 3))
    maps = rng.uniform(-1, 12, (3, 5, 7, 2)).astype(np.float32)
    for sources, tables in [(3, 1), (1, 3), (3, 3)]:
        got = device.call(pixfuse.remap, images[:sources], map=maps[:tables])
        for i, result in enumerate(got):
            assert_right(
                result, expect([("remap", {"map": maps[i % tables]})], images[i % sources])
            )
        assert len(got) == 3


@pytest.mark.parametrize("filter", ["linear", "cubic"])
def test_what_is_all_fill_does_not_depend_on_the_tiles(device, rng, filter):
    image = noise(rng, (20, 30, 1), "f32")
    step = (
        "warp_affine",
        {"matrix": TILT[:2], "width": 300, "height": 200, "filter": filter, "fill": 0.3},
    )
    assert_same(
        device.run([step, ("crop", {"x": 37, "y": 21})], image), device.run([step], image)[21:, 37:]
    )


def test_a_turn_of_a_422_frame(device, rng):
    frame = noise(rng, (70, 150, 2))
    upright = device.run([("yuv_to_rgb", {})], frame, layout="uyvy")
    turned = device.run([("yuv_to_rgb", {}), ("rotate90", {})], frame, layout="uyvy")
    assert_same(turned, np.rot90(upright))


def test_a_glitch_follows_reordered_channels(device, rng):
    image = noise(rng, (9, 21, 3))
    steps = [("convert_color", {"to": "bgr"}), ("glitch", {"x": (2, 0, -5)})]
    assert_right(device.run(steps, image, color="rgb"), expect(steps, image, "rgb"))


def drawn_offsets(device, height, width, size):
    positions = own_positions(height, width)
    moved = device.call(pixfuse.jitter, positions, size=size, border="wrap")
    sides = np.array([width, height])
    return np.moveaxis((moved - positions + sides // 2) % sides - sides // 2, -1, 0).astype(int)


@pytest.mark.parametrize("size", [2, 5])
def test_jitter_draws_evenly_and_independently(device, size):
    offsets = drawn_offsets(device, 200, 300, size) + (size - 1) // 2
    assert (offsets.min(), offsets.max()) == (0, size - 1)
    u, v = offsets
    for first, second in [(u, v), (u[1:], u[:-1]), (v[:, 1:], v[:, :-1])]:
        counts = np.bincount((first * size + second).ravel(), minlength=size**2)
        assert np.abs(counts - counts.mean()).max() < 4.5 * counts.mean() ** 0.5


@pytest.mark.parametrize(
    ("dtype", "layout", "border"), [("u8", "hwc", "constant"), ("u16", "chw", "reflect")]
)
def test_jitter_moves_whole_pixels_of_any_type(device, rng, dtype, layout, border):
    image = noise(rng, (70, 150, 3), dtype)
    args = {"size": 9, "border": border} | ({"fill": (1, 2, 3)} if border == "constant" else {})
    got = device.call(pixfuse.jitter, to_layout(image, layout), layout=layout, **args)
    want = reference.OPERATIONS["jitter"](
        picture(image), **args, offsets=drawn_offsets(device, 70, 150, 9)
    )
    assert_same(from_layout(got, layout), want.values)


def test_each_image_jitters_in_its_own_way(device, rng):
    first, second = device.call(pixfuse.jitter, np.stack([noise(rng, (20, 30, 1))] * 2))
    assert (first != second).mean() > 0.8


def by_torchvision(name, image, **args):
    torch = pytest.importorskip("torch")
    v2 = pytest.importorskip("torchvision.transforms.v2")
    bilinear = v2.InterpolationMode.BILINEAR
    tensor = torch.from_numpy(to_layout(image, "chw"))
    return from_layout(
        getattr(v2.functional, name)(tensor, interpolation=bilinear, **args).numpy(), "chw"
    )


@pytest.mark.parametrize("args", [{}, {"expand": True}, {"center": [11, 30.5]}], ids=str)
def test_rotate_agrees_with_torchvision(device, rng, args):
    for size in [(48, 64), (37, 50), (41, 41)]:
        image = noise(rng, (*size, 3))
        for angle in (30, -117.5, 45, 90, 180, 0.3):
            want = by_torchvision("rotate", image, angle=angle, **args)
            assert_near(
                device.call(pixfuse.rotate, image, angle=angle, **args), want, 1, (size, angle)
            )


@pytest.mark.parametrize("center", [None, [11, 30.5]], ids=str)
def test_affine_agrees_with_torchvision(device, rng, center):
    image = noise(rng, (37, 50, 3))
    want = by_torchvision(
        "affine", image, angle=-25, translate=[3, -4.5], scale=1.2, shear=[14, -8], center=center
    )
    args = {"translate_x": 3, "translate_y": -4.5, "shear_x": 14, "shear_y": -8, "center": center}
    assert_near(device.call(pixfuse.affine, image, angle=25, scale=1.2, **args), want, 1)


def test_normalized_coordinates_are_those_of_grid_sample(device, rng):
    torch = pytest.importorskip("torch")
    image = noise(rng, (1, 3, 20, 31), "f32")
    grid = rng.uniform(-1.1, 1.1, (1, 9, 14, 2)).astype(np.float32)
    want = torch.nn.functional.grid_sample(
        torch.from_numpy(image), torch.from_numpy(grid), align_corners=False
    )
    got = device.call(
        pixfuse.remap, image, map=to_layout(grid, "chw"), coordinates="normalized", layout="chw"
    )
    assert_near(got, want.numpy(), 1e-5)


def test_warps_agree_with_opencv(device):
    """On a smooth picture, since OpenCV 4 rounds positions to 1/32 of a pixel."""
    cv2 = pytest.importorskip("cv2")
    x, y = np.moveaxis(own_positions(40, 50), -1, 0)
    image = np.dstack([128 + 100 * np.sin(x / k + y / 9) for k in (7, 8, 11)]).astype(np.uint8)
    distortion = np.array([-0.3, 0.1, 0.01, -0.02, 0.03, 0.2, -0.05, 0.04])
    new_camera, turn = WIDE * [[0.8], [0.9], [1]], cv2.Rodrigues(np.array([0.1, -0.05, 0.2]))[0]
    maps = cv2.initUndistortRectifyMap(WIDE, distortion, turn, new_camera, (50, 40), cv2.CV_32FC1)
    rectified = cv2.remap(image, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    tilted = cv2.warpPerspective(image, TILT, (50, 40), borderMode=cv2.BORDER_REPLICATE)
    for name, args, want in [
        ("warp_perspective", {"matrix": TILT}, tilted),
        ("remap", {"map_x": maps[0], "map_y": maps[1]}, rectified),
        (
            "lens_correction",
            {"camera": WIDE, "distortion": distortion[None], "new_camera": new_camera @ turn},
            rectified,
        ),
    ]:
        assert_near(device.run([(name, {**args, "border": "replicate"})], image), want, 1, name)


MAP = np.zeros((4, 5, 2), np.float32)


@pytest.mark.parametrize(
    ("name", "args", "message"),
    [
        ("rotate", {"angle": 3, "expand": True, "center": (1, 2)}, "leave out center"),
        ("rotate", {"angle": 3, "center": (1e20, 2)}, "2\\^30 pixels away"),
        ("affine", {"scale": 0}, "scale is 0"),
        ("affine", {"shear_x": 90}, "singular"),
        ("warp_perspective", {"matrix": np.ones((3, 3))}, "matrix is singular"),
        ("warp_perspective", {"matrix": np.eye(3)[:2]}, "matrix takes 9"),
        ("remap", {}, "either map, or both map_x and map_y"),
        ("remap", {"map_x": MAP[..., 0]}, "either map, or both map_x and map_y"),
        ("remap", {"map": MAP, "map_y": MAP[..., 0]}, "either map, or both map_x and map_y"),
        ("remap", {"map": MAP[..., 0]}, "map has 1 channel.* must have 2 of f32"),
        ("remap", {"map": MAP.astype(np.int16)}, "of i16; it must have 2 of f32"),
        ("remap", {"map_x": MAP[..., 0], "map_y": MAP[1:, :, 0]}, "map_x is 5x4 .* map_y is 5x3"),
        ("lens_correction", {"camera": np.zeros(9), "distortion": [0]}, "camera is singular"),
        ("lens_correction", {"camera": WIDE, "distortion": np.zeros(12)}, "the most is 8"),
        ("water", {"phase": (1, 2, 3)}, "phase takes one number or two"),
        ("water", {"wavelength": 0}, "wavelength is 0"),
        ("jitter", {"fill": 3}, "fill needs border=constant"),
        ("glitch", {"x": (1, 2)}, "x has 2 numbers"),
        ("glitch", {"y": 0.5}, "whole number"),
        ("pixelate", {"size": 0}, "size is 0"),
    ],
)
def test_refusals(name, args, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        getattr(pixfuse, name)(np.zeros((6, 8, 3), np.uint8), **args)


@pytest.mark.parametrize("filter", FILTERS)
@pytest.mark.parametrize(("dtype", "channels"), [("u8", 1), ("u8", 3), ("u16", 4), ("f32", 2)])
def test_a_clip_leaves_the_other_pixels_alone(device, rng, filter, dtype, channels):
    image, before = noise(rng, (2, 190, 330, channels), dtype)
    own = np.moveaxis(own_positions(190, 330), -1, 0)
    scattered = rng.integers(-9, 330, (190, 330, 2)).astype(np.float32)
    left, top, right, bottom = clip = (3, 20.5, 290, 180)
    for name, args, (x, y) in [
        (
            "warp_affine",
            {"matrix": TURN, "inverse": True},
            np.tensordot(TURN, [*own, np.ones_like(own[0])], 1),
        ),
        (
            "warp_perspective",
            {"matrix": TILT, "inverse": True},
            reference.warps.project(TILT, *own),
        ),
        ("remap", {"map": scattered}, np.moveaxis(scattered, -1, 0)),
    ]:
        whole = device.run([(name, {**args, "filter": filter})], image)
        out = device.put(before.copy())
        clipped = device.run([(name, {**args, "filter": filter, "clip": clip})], image, out=out)
        inside = (x >= left) & (x < right) & (y >= top) & (y < bottom)
        assert_same(clipped, np.where(inside[..., None], whole, before), name)


@pytest.mark.parametrize("filter", FILTERS)
def test_a_clamp_moves_the_positions(device, rng, filter):
    image = noise(rng, (40, 150, 2), "f32")
    bounds = {"clip": (-99, -99, 999, 999), "clamp": (5, 3.25, 130.75, 30), "filter": filter}
    shifted = own_positions(40, 150) + 0.125
    want = device.run(
        [
            (
                "remap",
                {"map": shifted.clip((5, 3.25), (130.75, 30)).astype(np.float32), "filter": filter},
            )
        ],
        image,
    )
    for step in [
        ("remap", {"map": shifted, **bounds}),
        ("warp_affine", {"matrix": [1, 0, -0.125, 0, 1, -0.125], **bounds}),
    ]:
        assert_same(device.run([step], image), want, step[0])


def test_nothing_follows_a_clip():
    chain = pixfuse.Pipeline().warp_affine(matrix=TURN, clip=(0, 0, 9, 9)).flip()
    with pytest.raises(ValueError, match="nothing can follow a warp with clip"):
        chain(np.zeros((9, 9, 1), np.uint8))
