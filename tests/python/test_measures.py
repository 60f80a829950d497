"""What the table-driven tests do not ask of the operations that measure."""

import math

import numpy as np
import pytest

import pixfuse
from harness import DTYPES, assert_near, assert_right, assert_same, expect, noise, row, to_layout
from pixfuse import Pipeline, each


def dull(rng, shape):
    """Bytes that use a part of their range, and another part in each channel."""
    return (rng.triangular(20, 60, 150, shape) + rng.integers(0, 90, shape[-1])).astype(np.uint8)


@pytest.mark.parametrize("channels", [1, 3])
def test_as_torchvision_does(device, rng, channels):
    torch = pytest.importorskip("torch")
    functional = pytest.importorskip("torchvision.transforms.v2.functional")
    gray = dull(rng, (40, 53, 1)).repeat(channels, -1)
    for image in (dull(rng, (40, 53, channels)), gray, np.full_like(gray, 100)):
        planes = to_layout(image, "chw")
        want = functional.autocontrast(torch.from_numpy(planes)).numpy()
        assert_near(device.call(pixfuse.autocontrast, planes, layout="chw"), want, 1)
        for factor in (0, 0.1, 0.73, 1.9, 6):
            want = functional.adjust_contrast(torch.from_numpy(planes), factor).numpy()
            assert_near(device.call(pixfuse.contrast, planes, layout="chw", factor=factor), want, 1)


def test_as_opencv_does(device, rng):
    cv2 = pytest.importorskip("cv2")
    image = dull(rng, (40, 53, 3))
    mean, std = cv2.meanStdDev(image)
    assert_near(device.call(pixfuse.mean, image).ravel(), mean.ravel(), 1e-11)
    assert_near(device.call(pixfuse.std, image).ravel(), std.ravel(), 1e-11)
    got = device.call(pixfuse.histogram, image, bins=16, low=64, high=192)
    assert_same(got[0, :, 1], cv2.calcHist([image], [1], None, [16], [64, 192]).ravel())


@pytest.mark.parametrize(
    "step",
    [
        ("contrast", {"factor": 1.6}),
        ("autocontrast", {"per_channel": False}),
        ("equalize", {"luma": True}),
        ("equalize", {"method": "opencv"}),
    ],
    ids=lambda step: step[0],
)
@pytest.mark.parametrize(("dtype", "color"), [("u8", "rgb"), ("u8", "bgra"), ("u16", "gray_alpha")])
def test_colors_are_told_apart_and_alpha_is_left(device, rng, step, dtype, color):
    image = dull(rng, (31, 45, {"rgb": 3, "bgra": 4}.get(color, 2)))
    image = image if dtype == "u8" else image * np.uint16(257)
    assert_right(device.run([step], image, color=color), expect([step], image, color))


def test_equalizes_as_opencv_does(device, rng):
    cv2 = pytest.importorskip("cv2")
    flat = np.full((9, 7, 1), 77, np.uint8)
    for image in dull(rng, (31, 45, 1)), dull(rng, (3, 5, 1)), flat:
        got = device.call(pixfuse.equalize, image, method="opencv")
        assert_same(got, cv2.equalizeHist(image)[..., None])


def test_several_measures_in_one_chain(device, rng):
    steps = [
        ("brightness", {"alpha": 0.3}),
        ("autocontrast", {}),
        ("contrast", {"factor": 0.5, "center": 99}),
        ("standardize", {}),
    ]
    image = dull(rng, (31, 45, 3))
    assert_right(device.run(steps, image), expect(steps, image))


@pytest.mark.parametrize("text", ["equalize", "autocontrast", "contrast factor=each:0.3/2/1.4"])
def test_only_some_images_are_measured(device, rng, text):
    images = dull(rng, (3, 31, 45, 3))
    want = device.call(Pipeline(text), images)
    want[1] = images[1]
    assert_same(device.call(Pipeline(f"{text} probability=each:1/0/1"), images), want)


def test_a_measure_serves_the_images_that_skip_a_later_step(device, rng):
    images = dull(rng, (2, 31, 45, 3))
    got = device.call(Pipeline("autocontrast box_blur probability=each:1/0"), images)
    assert_same(got[0], device.call(Pipeline("autocontrast box_blur"), images[0]))
    assert_same(got[1], device.call(pixfuse.autocontrast, images[1]))


def test_a_narrow_range_of_deep_samples_is_stretched_exactly(device):
    got = device.call(pixfuse.autocontrast, row(60000, 60001, 60002, 60003, dtype=np.uint16))
    assert got.tolist() == [[0, 21845, 43690, 65535]]


def test_sums_of_integers_are_exact(device):
    image = np.full((1500, 4200), 65535, np.uint16)
    image[7, 9] -= 1
    assert device.call(pixfuse.sum, image).item() == 65535 * image.size - 1
    want = math.sqrt(image.size - 1) / image.size
    assert device.call(pixfuse.std, image).item() == pytest.approx(want, rel=1e-12)
    for shape in [(5, 20000, 3), (70000, 1, 1), (999, 301, 4)]:
        white = np.full(shape, 255, np.uint8)
        assert (device.call(pixfuse.sum, white) == 255 * shape[0] * shape[1]).all()
        assert not device.call(pixfuse.std, white).any()


def wild_floats(rng, shape):
    return (rng.standard_normal(shape) * 2.0 ** rng.integers(-30, 30, shape)).astype(np.float32)


def test_sums_of_floats_depend_on_the_image_alone(device, rng):
    image = wild_floats(rng, (131, 1203, 3))
    alone = device.call(pixfuse.sum, image)
    assert alone.ravel() == pytest.approx([math.fsum(c.ravel()) for c in image.T], rel=1e-11)
    in_list = device.call(pixfuse.sum, [wild_floats(rng, (700, 411, 3)), image[:9], image])[2]
    planar = device.call(pixfuse.sum, to_layout(image, "chw"), layout="chw", out_layout="hwc")
    framed = np.pad(image[:, ::-1], ((1, 0), (3, 2), (0, 0)))
    region = [("crop", {"box": (3, 1, 1203, 131)}), ("flip", {}), ("sum", {})]
    for other in (in_list, planar, device.run(region, framed)):
        assert_same(other, alone)


@pytest.mark.parametrize("name", ["sum", "std", "min", "histogram"])
def test_the_number_of_threads_does_not_matter(rng, name):
    for image in (wild_floats(rng, (701, 1003, 3)), noise(rng, (701, 1003, 3))):
        results = []
        for count in (1, 5, 0):
            pixfuse.set_threads(count)
            results.append(getattr(pixfuse, name)(image).tobytes())
        assert len(set(results)) == 1


def test_the_ends_of_the_floats(device):
    tiny, huge = np.float32(2**-149), np.finfo(np.float32).max
    rows = [(1, np.nan), (1, -np.nan), (1, np.inf), (np.inf, -np.inf), (tiny, tiny), (huge, -huge)]
    images = np.array(rows, np.float32).reshape(-1, 1, 2, 1)
    for name in ("sum", "min", "max", "mean", "std"):
        with np.errstate(invalid="ignore"):
            want = getattr(np, name)(images.astype(np.float64), axis=(1, 2), keepdims=True)
        assert_same(device.call(getattr(pixfuse, name), images), want, name)


def test_a_flat_image_of_floats_has_no_deviation(device):
    image = np.full((150, 1100, 3), (0.1, -1e20, 1 / 3), np.float32)
    assert not device.call(pixfuse.std, image).any()
    assert not device.call(pixfuse.standardize, image).any()


def test_the_edges_of_bins(device):
    got = device.call(pixfuse.histogram, row(*range(60)), bins=49, low=1, high=50)
    assert got.tolist() == [[1] * 49]
    floats = row(-0.1, 0, 0.25, 0.4999, 1, 1.1, np.nan, dtype=np.float32)
    assert device.call(pixfuse.histogram, floats, bins=4).tolist() == [[1, 2, 0, 1]]


def test_a_measurement_sees_what_would_be_stored(device, rng):
    image, boxes = noise(rng, (60, 70, 3)), each([(0, 0, 9, 7), (20, 11, 50, 49)])
    steps = [("crop", {"box": boxes}), ("box_blur", {}), ("brightness", {"alpha": 0.3})]
    got = device.run([*steps, ("sum", {})], image, strict=True)
    assert_same(got[:, 0, 0], [p.sum((0, 1)) for p in device.run(steps, image, strict=True)])
    got = device.run([steps[2], ("sum", {})], image)
    assert_same(got[0, 0], device.run(steps[2:], image).sum((0, 1)))


@pytest.mark.parametrize("dtype", [*DTYPES[:4], "f32", "i32", "i64", "f64"])
def test_results_keep_their_units_in_any_type(device, dtype):
    got = device.call(pixfuse.mean, row(99, 100, 100, 100), dtype=dtype)
    assert got.item() == (99.75 if dtype[0] == "f" else 100)
    got = device.call(pixfuse.sum, row(1e30, 1e30, dtype=np.float32), dtype=dtype)
    assert got.item() == (pytest.approx(2e30) if dtype[0] == "f" else np.iinfo(got.dtype).max)


@pytest.mark.parametrize(
    ("text", "keywords", "message"),
    [
        ("sum flip", {}, "flip: nothing can follow a measurement"),
        ("flip", {"dtype": "f64"}, "f64 is only for the results of measurements"),
        ("convert dtype=i32", {}, "dtype"),
        ("histogram low=300", {}, "low is 300 and high is 256"),
        ("histogram bins=0", {}, "bins"),
        ("equalize luma=true", {}, "luma needs a grey or an RGB image"),
        ("contrast", {}, "factor"),
        ("min probability=0.5", {}, "takes no probability"),
        ("pad right=70000 bottom=70000 mean", {}, r"2\^32 pixels"),
    ],
)
def test_refusals(text, keywords, message):
    with pytest.raises((ValueError, NotImplementedError), match=message):
        Pipeline(text)(np.zeros((4, 4, 5), np.uint8), **keywords)
