"""Each mistake raises with a message that names it, writes nothing, and harms no later call."""

import numpy as np
import pytest

import pixfuse
from harness import assert_same, find_gpu, noise
from pixfuse import Pipeline, each

NAN = float("nan")
SHAPE = (2, 8, 10, 3)
SAME = {"width": 10, "height": 8}

# An operation, its arguments, and what the message must say.
WRONG_VALUES = [
    ("resize", {"width": 0, "height": 8}, "resize: width is 0"),
    ("resize", {"width": 10, "height": -8}, "resize: height is -8"),
    ("resize", {"width": 2**32 + 10, "height": 8}, "resize: width is 4294967306"),
    ("resize", {"width": 10**400}, "resize: width is too large"),
    ("resize", {"width": 10.5}, "resize: width is 10.5.*whole"),
    ("resize", {}, "resize: .*width and height"),
    ("resize", {**SAME, "shorter": 8}, "resize: .*shorter"),
    ("resize", {**SAME, "scale": 2}, "resize: .*or scale"),
    ("resize", {**SAME, "filter": "bicubic"}, "resize: filter is 'bicubic'.*cubic"),
    ("resize", {**SAME, "filter": "cubic\0"}, "resize: filter holds a null"),
    ("resize", {**SAME, "match": "opencv", "antialias": True}, "resize: match=opencv"),
    ("resize", {**SAME, "match": "pillow", "filter": "gaussian"}, "no filter=gaussian"),
    ("resize", {**SAME, "alpha": True}, "resize: alpha=true needs 2 or 4"),
    ("resize", {**SAME, "antialias": [True, False]}, "antialias takes one value"),
    ("resize", {"width": 9, "height": 8}, "is 10x8, but the chain gives 9x8"),
    ("crop", {"box": (1, 0, 10, 8)}, r"crop: box 0 \(x=1, width=10\) leaves its 10x8"),
    ("crop", {"box": [(0, 0, 10, 8), (0, -1, 10, 8)]}, r"crop: box 1 \(y=-1"),
    ("crop", {"box": (0, 0, 0, 8)}, "crop: box 0 .* is empty"),
    ("crop", {"x": 2**31 - 1, "width": 2**31 - 1}, "crop: box 0 .* leaves"),
    ("crop", {"box": (0, 0, NAN, 8)}, "crop: box is NaN"),
    ("crop", {"box": (0, 0, 10)}, "crop: box takes 4"),
    ("crop", {"box": [(0, 0, 10, 8)] * 3}, "crop: box has values for 3 images, but there are 2"),
    ("crop", {"box": np.zeros((0, 4))}, "crop: box has values for 0 images"),
    ("crop", {"box": np.zeros((2, 1, 4))}, "crop: box has too many axes"),
    ("center_crop", {"width": 11, "height": 8}, "center_crop: 11x8 is larger"),
    ("flip", {"horizontal": [1, 2]}, "flip: horizontal is 2 for image 1"),
    ("pad", {"left": -1}, "pad: left is -1"),
    ("pad", {"left": 2**24, "right": 2**24}, "pad: image 0 would have a width"),
    ("pad", {"fill": 256}, "pad: fill 256 is outside"),
    ("pad", {"fill": 1, "border": "wrap"}, "pad: fill needs border=constant"),
    ("brightness", {"alpha": NAN}, "brightness: alpha is NaN"),
    ("brightness", {"beta": each([0, np.inf])}, "brightness: beta is inf for image 1"),
    ("brightness", {"alpha": [1, 2]}, r"alpha has 2 numbers.*3 channel.*pixfuse\.each"),
    ("brightness", {"alpha": []}, "brightness: alpha is empty"),
    ("brightness", {"alpha": each(2)}, "brightness: alpha has no batch axis"),
    ("normalize", {"std": (1, 0, 1)}, "normalize: std is 0 for channel 1"),
    ("blend", {"other": np.zeros((8, 9, 3), np.uint8)}, "blend: other is 9x8"),
    ("blend", {"other": np.zeros((3, 8, 10, 3), np.uint8)}, "blend: other has .*3 images"),
    ("convolve", {"kernel": [[1, NAN]]}, "convolve: kernel is NaN"),
    ("convolve", {"kernel": [1, 2], "divisor": 0}, "convolve: divisor"),
    ("convolve", {"kernel": [1, 2], "anchor_x": 2}, "convolve: anchor_x is 2"),
    ("convolve", {"kernel": np.ones((2, 3)), "width": 2}, "convolve: width is 2, but .* 3"),
    ("convolve", {"kernel": np.ones(7), "width": 2}, "convolve: kernel has 7 numbers"),
    ("box_blur", {"neighbors": True}, "box_blur: neighbors=true needs a crop"),
    ("gaussian_blur", {"sigma": -1}, "gaussian_blur: sigma is -1"),
    ("gaussian_blur", {"size": 4}, "gaussian_blur: .*odd"),
    ("median_blur", {"size": 2}, "median_blur: .*odd"),
    ("warp_affine", {"matrix": np.zeros((2, 3))}, "warp_affine: .*singular"),
    ("warp_affine", {"matrix": np.ones((3, 3), int)}, "warp_affine: matrix is not affine"),
    ("warp_affine", {"matrix": np.eye(2)}, "warp_affine: matrix takes 6"),
    ("convert_color", {"from_": "rgba", "to": "rgb"}, "convert_color: from=rgba has 4"),
    ("convert_color", {"to": "gray"}, "3 channel.*chain gives 1"),
    ("flip", {"layout": "nhwc"}, "layout is 'nhwc'.*hwc, chw"),
    ("flip", {"out_layout": "yuyv"}, "out_layout is 'yuyv'"),
    ("flip", {"color": "rgba"}, "color rgba has 4 channels"),
    ("flip", {"dtype": np.complex64}, "dtype is 'complex64'"),
    ("flip", {"dtype": "f32"}, "dtype is f32, but out is u8"),
]
WRONG_TYPES = [
    ("resize", {**SAME, "size": 3}, "'size'"),
    ("center_crop", {"width": 10}, "'height'"),
    ("resize", {"width": "10"}, "resize: width must be a number"),
    ("resize", {**SAME, "filter": 2}, "resize: filter must be a string"),
    ("brightness", {"alpha": 1j}, "brightness: alpha must be a number"),
    ("brightness", {"alpha": np.ones(3, complex)}, "brightness: alpha must hold real"),
    ("brightness", {"alpha": [1, None, 2]}, "brightness: alpha must be a number"),
    ("flip", {"layout": 1}, "layout is 1"),
]


@pytest.fixture
def refused(device, rng):
    """Checks a call, which is handed a source and an output of one shape."""
    pixels, before = noise(rng, SHAPE), noise(rng, SHAPE)
    src, out = device.put([pixels.copy(), before.copy()])

    def check(error, message, call):
        with pytest.raises(error, match=message):
            call(src, out)
        assert_same(device.get(src), pixels)
        assert_same(device.get(out), before)
        assert_same(device.get(pixfuse.flip(src, out=out)), pixels[:, :, ::-1])

    return check


@pytest.mark.parametrize(
    ("error", "name", "args", "message"),
    [
        pytest.param(error, *case, id=case[-1])
        for error, cases in [(ValueError, WRONG_VALUES), (TypeError, WRONG_TYPES)]
        for case in cases
    ],
)
def test_wrong_arguments(device, refused, error, name, args, message):
    args = {key: device.put(v) if key == "other" else v for key, v in args.items()}
    refused(error, message, lambda src, out: getattr(pixfuse, name)(src, out=out, **args))


WRONG_IMAGES = [
    (TypeError, "src must be an array.*NoneType", lambda src, out: (None, out)),
    (TypeError, "src must be an array.*int", lambda src, out: ([1, 2], out)),
    (TypeError, "out must be an array", lambda src, out: (src, "out")),
    (TypeError, "src has dtype .*bool", lambda src, out: (src > 0, out)),
    (ValueError, "src has 1 axes", lambda src, out: (src[0, 0, 0], out)),
    (ValueError, "src has 5 axes", lambda src, out: (src[None], out)),
    (ValueError, "src: .*its size is 0x8", lambda src, out: (src[:, :, :0], out)),
    (ValueError, "src: channels is 0", lambda src, out: (src[..., :0], out)),
    (ValueError, "src is a list of 0", lambda src, out: ([], out)),
    (ValueError, r"src\[1\] is a batch", lambda src, out: ([src[0], src], out)),
    (ValueError, r"src\[1\] has 2 channel", lambda src, out: ([src[0], src[1, ..., :2]], out)),
    (ValueError, "out has 1 image.*gives 2", lambda src, out: (src, out[0])),
    (ValueError, "out has 2 image.*gives 1", lambda src, out: (src[0], out)),
    (ValueError, "overlaps", lambda src, out: (out[0, 1:], out[0, :-1])),
    (ValueError, "image . overlaps dst image", lambda src, out: (src, [out[0], out[0]])),
]


@pytest.mark.parametrize(
    ("error", "message", "pick"), WRONG_IMAGES, ids=[c[1] for c in WRONG_IMAGES]
)
def test_wrong_images(refused, error, message, pick):
    def call(*arrays):
        src, out = pick(*arrays)
        pixfuse.brightness(src, alpha=2, out=out)

    refused(error, message, call)


@pytest.mark.parametrize(
    ("message", "pick"),
    [
        ("must start with yuv_to_rgb", lambda y: y[:6]),
        (r"shape \(H \* 3 / 2, W\)", lambda y: y),
        (r"shape \(H \* 3 / 2, W\)", lambda y: y[:6, :9]),
        ("nv12 has 2 planes, not 3", lambda y: (y, y, y)),
        (r"chroma of the shape \(4, 5, 2\)", lambda y: (y, y[:3])),
    ],
)
def test_wrong_frames(refused, message, pick):
    refused(
        ValueError,
        message,
        lambda src, out: pixfuse.flip(pick(src[0, ..., 0]), layout="nv12", out=out[0]),
    )


def test_outputs_that_cannot_be_written():
    src, memory = np.ones((8, 10, 3), np.uint16), np.zeros((8, 10, 3), np.uint16)
    strided = np.lib.stride_tricks.as_strided
    for message, out in [
        ("out is read-only", strided(memory, writeable=False)),
        ("out overlaps itself", strided(memory, strides=(30, 6, 2))),
        ("out overlaps itself", strided(memory, strides=(0, 6, 2))),
        ("out is not in this machine's byte order", memory.view(memory.dtype.newbyteorder())),
    ]:
        with pytest.raises(ValueError, match=message):
            pixfuse.flip(src, out=out)
    assert not memory.any()


def test_sizes_that_overflow():
    pixel = np.zeros((1, 1, 3), np.uint8)
    with pytest.raises(ValueError, match="src: axis 1 has a size of 4294967297"):
        pixfuse.flip(np.broadcast_to(pixel, (1, 2**32 + 1, 3)))
    with pytest.raises(ValueError, match="16777217x1"):
        pixfuse.flip(np.zeros((1, 2**24 + 1), np.uint8))
    with pytest.raises(MemoryError):
        pixfuse.resize(pixel, width=2**24, height=2**24, dtype="f32")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rezise width=3", "rezise"),
        ("resize widht=3", "resize: .*widht"),
        ("width=3", "before any operation"),
        ("resize width=3 width=4", "resize: width is given twice"),
        ("resize width=", "resize: width has no value"),
        ("brightness alpha=much", "brightness: alpha is 'much'"),
        ("brightness alpha=nan", "brightness: alpha is NaN"),
        ("letterbox width=3", "letterbox: height is missing"),
        ("flip\0 rezise", "null"),
    ],
)
def test_wrong_text(text, message):
    with pytest.raises(ValueError, match=message):
        Pipeline(text)


def test_a_pipeline_checks_its_arguments_at_once():
    with pytest.raises(ValueError, match="resize: width is -1"):
        Pipeline().resize(width=-1)
    with pytest.raises(ValueError, match="threads is -1"):
        pixfuse.set_threads(-1)


def test_host_arrays_take_no_gpu_and_no_stream():
    image = np.zeros((2, 2), np.uint8)
    with pytest.raises(ValueError, match="device is 'gpu'; it must be one of auto, cpu, cuda"):
        pixfuse.flip(image, device="gpu")
    with pytest.raises(ValueError, match="stream is given, but src is in host memory"):
        pixfuse.flip(image, stream=0)
    if "no usable GPU" in str(find_gpu()):
        with pytest.raises(RuntimeError, match=r"(?i)driver|libcuda|nvrtc|no GPU"):
            pixfuse.flip(image, device="cuda")
    else:
        with pytest.raises(ValueError, match="device is 'cuda', but src is in host memory"):
            pixfuse.flip(image, device="cuda")


def test_arrays_on_the_wrong_device(gpu):
    host = np.ones((8, 10, 3), np.uint8)
    there, numbers = gpu.put([host, np.ones(3, np.float32)])
    boxes = gpu.put(np.ones((2, 4), np.float32))
    for message, call in [
        ("out is in host memory", lambda: pixfuse.flip(there, out=host)),
        ("out is on GPU", lambda: pixfuse.flip(host, out=there)),
        ("other is in host memory", lambda: pixfuse.blend(there, host)),
        ("an image of the list is on GPU", lambda: pixfuse.flip([host, there])),
        ("device is 'cpu', but src is on a GPU", lambda: pixfuse.flip(there, device="cpu")),
        ("alpha is on GPU", lambda: pixfuse.brightness(host, alpha=numbers)),
        (
            "mean is on a GPU, but is needed on the host",
            lambda: pixfuse.normalize(there, mean=numbers),
        ),
        ("follow their crop by letterbox", lambda: pixfuse.crop(there, box=boxes)),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    assert_same(gpu.get(pixfuse.flip(there)), host)
