"""Views, kinds of arrays, `out`, and the shapes that come back."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from PIL import Image

import pixfuse
from harness import DTYPES, CuPyDevice, TorchDevice, assert_right, assert_same, expect, noise
from pixfuse import Pipeline, each

STEPS = [("brightness", {"alpha": (0.5, 1, 1.5)}), ("resize", {"width": 9, "height": 7})]
SMALL = Pipeline("resize width=9 height=7")

# Each takes a (4, 12, 14, 6) array of any framework to a batch with 3 channels.
VIEWS = {
    "region": lambda a: a[1:, 5:, 3:, :3],
    "steps": lambda a: a[::2, ::3, ::2, ::2],
    "transposed": lambda a: a[..., :3].swapaxes(1, 2),
    "planar in memory": lambda a: a.reshape(8, 3, 12, 14).swapaxes(1, 3),
    "batch innermost": lambda a: a[:3].swapaxes(0, 3),
    "one row": lambda a: a[:, 4:5, :, 1:4],
    "one pixel": lambda a: a[2:3, 4:5, 6:7, 1:4],
}
BACKWARD_VIEWS = {
    "all reversed": lambda a: a[::-1, ::-1, ::-1, ::-2],
    "bottom up": lambda a: a[:, ::-1, :, :3],
    "bgr": lambda a: a[..., 2::-1],
}


def check_batch(got, batch):
    for result, image in zip(got, batch, strict=True):
        assert_right(result, expect(STEPS, image))


def check_view(device, rng, view, dtype):
    base = noise(rng, (4, 12, 14, 6), dtype)
    check_batch(device.get(device.pipeline(STEPS)(view(device.put(base)))), view(base))

    canvas, want = device.put(base.copy()), base.copy()
    fresh = noise(rng, view(base).shape, dtype)
    view(want)[...] = fresh[:, :, ::-1]
    pixfuse.flip(device.put(fresh), out=view(canvas))
    assert_same(device.get(canvas), want)


@pytest.mark.parametrize("title", VIEWS)
@pytest.mark.parametrize("dtype", ["u8", "f32"])
def test_views_are_read_and_written(device, rng, title, dtype):
    check_view(device, rng, VIEWS[title], dtype)


@pytest.mark.parametrize("title", BACKWARD_VIEWS)
@pytest.mark.parametrize("dtype", ["u8", "f32"])
def test_negative_strides(device, rng, title, dtype):
    if device.name == "cuda":
        pytest.importorskip("cupy", reason="PyTorch has no negative strides, and CuPy is absent")
        device = CuPyDevice()
    check_view(device, rng, BACKWARD_VIEWS[title], dtype)


@pytest.mark.parametrize("axis", range(4))
def test_a_broadcast_axis(device, rng, axis):
    shape = (4, 12, 14, 3)
    thin = noise(rng, shape).take([0], axis)
    placed = device.put(thin)
    wide = placed.expand(shape) if hasattr(placed, "expand") else np.broadcast_to(placed, shape)
    check_batch(device.get(device.pipeline(STEPS)(wide)), np.broadcast_to(thin, shape))


def test_odd_numpy_arrays(rng):
    batch = noise(rng, (2, 12, 14, 3), "u16")
    records = np.zeros(batch.shape, [("tag", "u1"), ("sample", "u2")])
    records["sample"] = batch
    read_only = np.frombuffer(batch.tobytes(), np.uint16).reshape(batch.shape)
    for src in (records["sample"], read_only, batch.astype(">u2")):
        assert_same(pixfuse.flip(src), batch[:, :, ::-1])
    windows = np.lib.stride_tricks.sliding_window_view(batch[0, :, :, 0], (5, 4))
    assert_same(pixfuse.flip(windows, layout="chw"), windows[..., ::-1])


def test_views_are_not_copied():
    base = np.zeros((2, 1000, 1000, 3), np.uint8)
    views = [base[::-1, ::-1, :, ::-1], base.swapaxes(1, 2), np.broadcast_to(base[0], base.shape)]
    tracemalloc.start()
    for view in views:
        SMALL(view)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


@pytest.mark.parametrize("dtype", DTYPES)
def test_torch_tensors_come_back(rng, dtype):
    torch = pytest.importorskip("torch")
    device, image = TorchDevice("cpu"), noise(rng, (12, 14, 3), dtype)
    got = SMALL(device.put(image))
    assert isinstance(got, torch.Tensor)
    assert_same(device.get(got), SMALL(image))
    assert SMALL(device.put(image[..., 0] > 0).to(torch.uint8), dtype=got.dtype).dtype == got.dtype


@pytest.mark.parametrize("title", VIEWS)
def test_torch_views(rng, title):
    pytest.importorskip("torch")
    check_view(TorchDevice("cpu"), rng, VIEWS[title], "i16")


def test_autograd_is_not_fooled():
    torch = pytest.importorskip("torch")
    weights, image = torch.ones(4, 4, requires_grad=True), torch.ones(4, 4)
    with pytest.raises(ValueError, match="detach"):
        pixfuse.flip(weights)
    with torch.no_grad():
        assert not pixfuse.flip(weights).requires_grad
    loss = (weights * image).sum()
    pixfuse.brightness(image, alpha=2, out=image)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with torch.inference_mode():
        assert pixfuse.flip(image, out=torch.empty(4, 4)).sum() == 32


def test_jax_arrays_come_back(device, rng):
    jax = pytest.importorskip("jax")
    try:
        place = jax.devices(device.name)[0]
    except RuntimeError:
        pytest.skip("this JAX has no CUDA")
    batch = noise(rng, (2, 12, 14, 3))
    src = jax.device_put(batch, place)
    results = [pixfuse.brightness(src // 2, beta=beta, dtype=jax.numpy.uint8) for beta in (1, 2)]
    for beta, got in enumerate(results, 1):
        assert isinstance(got, jax.Array)
        assert got.devices() == {place}
        assert_same(got, batch // 2 + beta)
    with pytest.raises(TypeError, match="JAX"):
        pixfuse.flip(src, out=results[0])


def test_any_dlpack_array_gives_numpy(rng):
    class Foreign:
        def __dlpack__(self, stream=None):
            return image.__dlpack__()

    image = noise(rng, (12, 14, 3))
    assert_same(SMALL(Foreign()), SMALL(image))


@pytest.mark.parametrize(
    ("mode", "plain"),
    [
        *((mode, mode) for mode in ["L", "RGB", "I;16", "F"]),
        ("1", "L"),
        ("P", "RGB"),
        ("CMYK", "RGB"),
    ],
)
def test_pillow_images_give_numpy(rng, mode, plain):
    image = Image.fromarray(noise(rng, (12, 14) if mode == "I;16" else (12, 14, 3))).convert(mode)
    pixels = np.asarray(image.convert(plain))
    assert_same(SMALL(image), SMALL(pixels))
    assert_same(SMALL([image, image.crop((0, 0, 5, 6))]), SMALL([pixels, pixels[:6, :5]]))
    assert_same(pixfuse.blend(pixels, image), pixels)


def test_a_pillow_image_declares_its_alpha():
    image = Image.fromarray(np.array([[(255, 0, 0, 255), (0, 255, 0, 0)]], np.uint8))
    assert pixfuse.resize(image, width=1, height=1).tolist() == [[[255, 0, 0, 128]]]
    assert pixfuse.resize(image, width=1, height=1, color="any").tolist() == [[[128, 128, 0, 128]]]
    with pytest.raises(ValueError, match="layout must be hwc"):
        pixfuse.flip(image, layout="chw")
    with pytest.raises(ValueError, match="out is read-only"):
        pixfuse.flip(image, out=image)


def test_the_labels_of_a_mask_with_a_palette_are_its_indices():
    mask = Image.frombytes("P", (2, 1), bytes([1, 2]))
    mask.putpalette([0, 0, 0, 128, 0, 0, 0, 128, 0])
    assert Pipeline("flip").map_masks([mask])[0].tolist() == [[2, 1]]


def test_no_framework_is_imported():
    program = """import sys, numpy, pixfuse
pixfuse.Pipeline().crop(box=[[0, 0, 1, 1]])(numpy.zeros((2, 2), "uint8"), dtype=numpy.float32)
print(*{"torch", "cupy", "jax", "PIL", "cv2", "ml_dtypes"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""


@pytest.mark.parametrize("dtype", ["f16", "float16", np.float16, np.dtype("float16")], ids=repr)
def test_ways_to_name_a_dtype(dtype):
    image = np.full((2, 2), 255, np.uint8)
    to_half = Pipeline().convert(dtype=dtype)
    for got in (SMALL(image, dtype=dtype), pixfuse.convert(image, dtype=dtype), to_half(image)):
        assert (got.dtype, got.min()) == (np.float16, 1)


@pytest.mark.parametrize(
    ("shape", "text", "keywords", "want"),
    [
        ((5, 6), "", {}, (7, 9)),
        ((5, 6), "", {"layout": "chw"}, (7, 9)),
        ((5, 6), "", {"out_layout": "chw"}, (1, 7, 9)),
        ((5, 6), "convert_color to=rgb", {}, (7, 9, 3)),
        ((5, 6), "brightness alpha=each:1/2", {}, (2, 7, 9, 1)),
        ((5, 6, 3), "convert_color to=gray", {}, (7, 9, 1)),
        ((5, 6, 3), "convert out_layout=chw", {}, (3, 7, 9)),
        ((5, 6, 3), "brightness alpha=each:1", {}, (1, 7, 9, 3)),
        ((2, 5, 6), "", {"layout": "chw", "out_layout": "hwc"}, (7, 9, 2)),
        ((1, 5, 6, 3), "flip vertical=each:0/1/0", {}, (3, 7, 9, 3)),
        ((0, 5, 6, 3), "", {"out_layout": "chw"}, (0, 3, 7, 9)),
    ],
)
def test_the_shape_of_a_result(shape, text, keywords, want):
    chain, src = SMALL + Pipeline(text), np.zeros(shape, np.uint8)
    assert chain(src, **keywords).shape == chain.output_shape(shape, **keywords) == want
    out = np.ones(want, np.uint8)
    assert chain(src, out=out, **keywords) is out
    assert not out.any()


@pytest.mark.parametrize(
    ("text", "from_list", "from_batch"),
    [
        ("", False, True),
        ("resize width=8 height=8 box_blur width=3 height=3", True, True),
        ("resize shorter=8", False, True),
        ("resize width=8", False, True),
        ("resize shorter=8 center_crop width=4 height=4", True, True),
        ("letterbox width=8 height=8 fill=1,2,3 flip horizontal=each:1/0", True, True),
        ("box_blur width=3 height=3", False, True),
        ("gaussian_blur size=each:3/5 brightness alpha=each:1/2", False, True),
        ("crop box=1,1,4,4", True, True),
        ("crop box=1,1,4,4 outside=clip", False, True),
        ("crop x=each:1/2 width=4 height=4", True, True),
        ("crop box=each:1,1,4,4/1,1,4,4", False, False),
        ("crop box=each:1,1,4,4/1,1,4,4 resize width=8 height=8", True, True),
        ("resize width=each:8/8 height=8", False, False),
        ("pad left=1", False, True),
        ("pad left=each:1/1", False, False),
        ("pad width=16 height=16 left=each:1/2", True, True),
        ("warp_affine matrix=each:1,0,0,0,1,0/1,0,0,0,1,0", False, True),
        ("warp_affine matrix=1,0,0,0,1,0 width=8 height=8", True, True),
    ],
)
def test_stacking_follows_from_the_chain_and_not_from_luck(text, from_list, from_batch):
    batch = np.zeros((2, 10, 10, 3), np.uint8)
    assert isinstance(Pipeline(text)(list(batch)), np.ndarray if from_list else list)
    assert isinstance(Pipeline(text)(batch), np.ndarray if from_batch else list)


@pytest.mark.parametrize("boxes", [[], np.zeros((0, 4))], ids=["list", "array"])
def test_no_boxes(boxes):
    frame = np.zeros((10, 10, 3), np.uint8)
    assert pixfuse.crop(frame, box=boxes) == []
    assert (Pipeline().crop(box=boxes) + SMALL)(frame).shape == (0, 7, 9, 3)


def test_out_gives_the_type(device, rng):
    image = noise(rng, (12, 14, 3))
    out = device.put(np.zeros(image.shape, np.float32))
    assert_right(device.get(Pipeline()(device.put(image), out=out)), expect([], image, dtype="f32"))
    assert_same(device.get(pixfuse.convert(device.put(image), scale=False, out=out)), image)


def test_out_may_be_tiles_of_one_canvas(device, rng):
    images, canvas = noise(rng, (2, 7, 9, 3)), device.put(np.zeros((7, 18, 3), np.uint8))
    pixfuse.flip(device.put(images), out=[canvas[:, 9:], canvas[:, :9]])
    assert_same(device.get(canvas), np.hstack(images)[:, ::-1])


def test_in_place(device, rng):
    image = noise(rng, (113, 113, 3))
    src = device.put(image.copy())
    with pytest.raises(ValueError, match="flip cannot work in place"):
        pixfuse.flip(src, out=src)
    pixfuse.brightness(src, alpha=-1, beta=255, out=src)
    assert_same(device.get(src), 255 - image)


def test_three_numbers_are_three_channels_even_for_three_images():
    batch = np.zeros((3, 1, 1, 3), np.uint8)
    by_channel = np.tile([1, 2, 3], (3, 1))
    assert_same(pixfuse.brightness(batch, beta=[1, 2, 3])[:, 0, 0], by_channel)
    assert_same(pixfuse.brightness(batch, beta=each([1, 2, 3]))[:, 0, 0], by_channel.T)
    assert_same(pixfuse.brightness(batch, beta=[[1], [2], [3]])[:, 0, 0], by_channel.T)


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i4", "u4", "i8", "f2", "f4", "f8", ">f8"])
def test_arguments_of_any_type_and_strides(rng, dtype):
    frame = noise(rng, (20, 20, 3))
    table = np.array([[1, 2, 9, 7, 0, 0], [5, 3, 9, 7, 0, 0]], dtype)
    forms = [table[:, :4], table[::-1, :4], np.asfortranarray(table[:, :4]), list(table[:, :4])]
    for boxes in [*forms, np.broadcast_to(table[0, :4], (2, 4))]:
        want = [frame[int(y) : int(y) + 7, int(x) : int(x) + 9] for x, y, _, _ in boxes]
        assert_same(pixfuse.crop(frame, box=boxes), want)
    assert pixfuse.crop(frame, x=table[0, 2], y=table[0, 3, ...]).shape == (13, 11, 3)
