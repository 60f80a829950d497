"""What the table of operations cannot see of the effects: distributions, peers and refusals."""

import numpy as np
import pytest

import pixfuse
from harness import assert_near, assert_right, assert_same, expect, noise
from pixfuse import Pipeline
from reference.noise import poisson_probabilities

SHAPE = (2, 256, 320, 3)
WEATHER = ["rain", "snow", "fog", "spatter"]


def flat(level, shape=SHAPE):
    return np.full(shape, level, np.float32)


def assert_chi_square(counts, probabilities):
    """The rare outcomes make one class together."""
    expected = probabilities * counts.sum()
    common = expected >= 10
    counts = np.append(counts[common], counts[~common].sum())
    expected = np.append(expected[common], expected[~common].sum())
    statistic = ((counts - expected) ** 2 / np.maximum(expected, 1)).sum()
    assert statistic < len(counts) + 5 * (2 * len(counts)) ** 0.5


def assert_uniform(values, low, high):
    counts, _ = np.histogram(values, 8, (low, high))
    assert counts.sum() == np.size(values)
    assert_chi_square(counts, np.full(8, 1 / 8))


def assert_independent(values, axes=(0, 1, 2, 3)):
    """Of neighbours along each axis. Their squares would betray a radius that they share."""
    values = values.astype(np.float64) - values.mean()
    for moment in values, values**2:
        for axis in axes:
            along = np.moveaxis(moment, axis, 0)
            for lag in range(1, min(len(along), 3)):
                first, second = along[lag:].ravel(), along[:-lag].ravel()
                assert abs(np.corrcoef(first, second)[0, 1]) < 4.5 / first.size**0.5, (axis, lag)


def test_gaussian_noise_is_normal_and_independent(device):
    got = (device.call(pixfuse.gaussian_noise, flat(0.5), mean=0.25, sigma=2) - 0.75) / 2
    assert abs(got.mean()) < 4 / got.size**0.5
    assert abs(got.var() - 1) < 4 * (2 / got.size) ** 0.5
    edges = np.linspace(-6, 6, 121)
    fine = np.linspace(-6, 6, 12000, endpoint=False) + 0.0005
    density = np.exp(-(fine**2) / 2).reshape(120, -1).sum(axis=1)
    assert_chi_square(np.histogram(got, edges)[0], density / density.sum())
    assert_independent(got)


@pytest.mark.parametrize("level", [0, 0.04, 0.81])
def test_noise_of_the_signal_grows_with_its_root(device, level):
    got = device.call(pixfuse.gaussian_noise, flat(level), sigma=0.1, kind="signal")
    assert got.std() == pytest.approx(0.1 * level**0.5, rel=0.01)


@pytest.mark.parametrize("mean", [0.01, 0.7, 5, 11.99, 12, 17.3, 100, 4321.5])
def test_shot_noise_is_poisson(device, mean):
    got = device.call(pixfuse.shot_noise, flat(mean), photons=1)
    assert_same(got, np.rint(got))
    probabilities = poisson_probabilities(np.array([mean]))[0]
    assert_chi_square(np.bincount(got.astype(int).ravel(), None, len(probabilities)), probabilities)


@pytest.mark.parametrize("photons", [4, 30, 1e7, 1e11])
def test_shot_noise_has_the_variance_of_its_mean(device, photons):
    got = device.call(pixfuse.shot_noise, flat(1), photons=photons).astype(np.float64)
    assert abs(got.mean() - 1) < 4 / (photons * got.size) ** 0.5 + 2e-7
    assert got.var() * photons == pytest.approx(1, rel=0.01)
    assert_independent(got)


def test_shot_noise_keeps_what_it_cannot_count(device):
    image = np.array([[0, -3, np.inf, -np.inf, np.nan, 1e30]], np.float32)
    assert_same(device.call(pixfuse.shot_noise, image), image)


def test_salt_and_pepper_hits_whole_pixels_independently(device):
    got = device.call(pixfuse.salt_and_pepper, flat(0.5), amount=0.2, salt_share=0.75)
    assert (got == got[..., :1]).all()
    counts = np.bincount((2 * got[..., 0]).astype(int).ravel())
    assert_chi_square(counts, np.array([0.05, 0.8, 0.15]))
    assert_independent(got[..., 0], (0, 1, 2))


def test_erased_noise_is_normal_and_stays_in_its_box(device):
    got = device.call(pixfuse.erase, flat(9), boxes=(20, 10, 250, 200), noise=1)
    inside = got[:, 10:210, 20:270]
    assert (got != 9).sum() == inside.size
    assert (inside.mean(), inside.std()) == pytest.approx((0, 1), abs=0.01)
    assert_independent(inside)


def erased_boxes(images):
    """x, y, width and height of the zeros in each image."""
    columns, rows = (images == 0).any(axis=1), (images == 0).any(axis=2)
    return np.array([columns.argmax(1), rows.argmax(1), columns.sum(1), rows.sum(1)])


def test_random_erase_draws_as_torchvision_does():
    torch = pytest.importorskip("torch")
    peer = pytest.importorskip("torchvision.transforms.v2").RandomErasing(p=1)
    torch.manual_seed(0)
    drawn = [peer.make_params([torch.empty(1, 30, 70)]) for _ in range(1500)]
    theirs = np.array([[box[key] for key in "jiwh"] for box in drawn if box["v"] is not None]).T
    got = pixfuse.random_erase(np.ones((4000, 30, 70, 1), np.uint8), seed=0)
    for own, other in zip(erased_boxes(got[..., 0]), theirs, strict=True):
        gaps = [(own <= level).mean() - (other <= level).mean() for level in range(70)]
        assert np.abs(gaps).max() < 2.2 * (1 / len(own) + 1 / len(other)) ** 0.5  # Kolmogorov


def test_random_erase_tells_its_box():
    images, chain = np.ones((20, 30, 70, 1), np.uint8), Pipeline().random_erase()
    told = [
        chain.drawn(images, "random_erase", key, seed=5) for key in ("x", "y", "width", "height")
    ]
    assert_same(erased_boxes(chain(images, seed=5)[..., 0]), told)


def test_erase_equals_torchvision(rng):
    torch = pytest.importorskip("torch")
    functional = pytest.importorskip("torchvision.transforms.v2.functional")
    image, fill = noise(rng, (3, 40, 50)), np.array([9, 99, 199], np.uint8)
    want = functional.erase(torch.tensor(image), 5, 7, 20, 30, torch.tensor(fill)[:, None, None])
    assert_same(pixfuse.erase(image, (7, 5, 30, 20), fill=fill, layout="chw"), want.numpy())


def test_erase_takes_thousands_of_boxes(device, rng):
    boxes = rng.integers((-5, -5, 0, 0), (45, 2500, 6, 6), (5000, 4))
    boxes[::500, 3] = rng.integers(500, 2500, 10)
    step = ("erase", {"boxes": boxes, "fill": noise(rng, (5000, 3))})
    image = noise(rng, (2400, 40, 3))
    assert_same(device.run([step], image), expect([step], image).values)


def test_holes_are_of_any_size_at_any_place():
    images = np.ones((2000, 39, 47, 1), np.uint8)
    got = pixfuse.coarse_dropout(images, holes=1, size=(8 / 47, 8 / 47), seed=0)
    assert_uniform(erased_boxes(got[..., 0])[0], 0, 40)
    got = pixfuse.coarse_dropout(images, holes=1, size=(0.5 / 47, 16.5 / 47), seed=0)
    assert_uniform(erased_boxes(got[..., 0])[2], 1, 17)


@pytest.mark.parametrize(
    ("name", "args"), [("gridmask", {"period": 8}), ("grid_dropout", {"columns": 2, "rows": 2})]
)
def test_a_grid_erases_its_ratio_at_any_offset(name, args):
    got = getattr(pixfuse, name)(np.ones((500, 16, 16, 1), np.uint8), ratio=0.25, seed=0, **args)
    assert ((got == 0).sum(axis=(1, 2, 3)) == 16).all()
    assert (got == 0).any(axis=0).all()


def test_channels_drop_at_their_rate_but_never_all():
    got = pixfuse.channel_dropout(np.ones((4000, 1, 1, 3), np.uint8), rate=0.4, seed=0)
    patterns = np.bincount(got.reshape(-1, 3) @ [1, 2, 4], minlength=8)
    kept = np.array([0, 1, 1, 2, 1, 2, 2, 3])
    assert patterns[0] == 0
    assert_chi_square(patterns[1:], (0.6**kept * 0.4 ** (3 - kept) + (kept == 1) * 0.4**3 / 3)[1:])


@pytest.mark.parametrize("name", WEATHER)
def test_weather_grows_with_its_density_and_differs_between_images(name):
    black = flat(0, (48, 96, 128, 1))
    covers = [getattr(pixfuse, name)(black, density=d, tint=1, seed=0) for d in (0, 0.3, 0.6)]
    assert not covers[0].any()
    assert 1.6 < covers[2].mean() / covers[1].mean() < 2.3
    own = covers[2] - covers[2].mean(axis=0)
    assert abs(np.corrcoef(own[1:].ravel(), own[:-1].ravel())[0, 1]) < 0.15
    assert covers[2][:, :, :64].mean() == pytest.approx(covers[2][:, :, 64:].mean(), rel=0.2)


@pytest.mark.parametrize("name", WEATHER)
def test_weather_reaches_the_end_of_a_long_image(name):
    black = np.zeros((8, 1 << 18, 1), np.uint8)
    halves = getattr(pixfuse, name)(black, tint=255, seed=0).reshape(8, 2, -1).mean(axis=(0, 2))
    assert halves[1] == pytest.approx(halves[0], rel=0.1)
    assert halves[1] > 1


def test_rain_leans_anticlockwise():
    got = pixfuse.rain(flat(0, (200, 200)), angle=45, length=60, seed=0)
    along, across = got[3:, 3:] - got[:-3, :-3], got[3:, :-3] - got[:-3, 3:]
    assert along.std() < across.std() / 2


def test_vignette_is_the_product_of_two_gaussian_kernels():
    cv2 = pytest.importorskip("cv2")
    down, across = (cv2.getGaussianKernel(size, np.hypot(41, 61) / 4) for size in (41, 61))
    want = down @ across.T
    assert_near(pixfuse.vignette(flat(1, (41, 61)), strength=2), want / want.max(), 1e-6)


def test_snow_cover_raises_the_lightness_of_opencv(rng):
    cv2 = pytest.importorskip("cv2")
    image = rng.random((40, 50, 3), np.float32)
    hue, light, saturation = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2HLS))
    sky = (abs(hue / 360 - 0.572) <= 0.058) & (np.minimum(saturation, light) >= 0.196)
    light[(light <= 0.6) & ~sky] *= 1.5
    want = cv2.cvtColor(cv2.merge([hue, light, saturation]), cv2.COLOR_HLS2RGB)
    assert_near(pixfuse.snow_cover(image, threshold=0.6, gain=1.5), want, 1e-5)


COLOR_EFFECTS = [
    *WEATHER,
    *["gaussian_noise", "shot_noise", "salt_and_pepper", "vignette", "snow_cover"],
    "channel_dropout",
]


@pytest.mark.parametrize("name", COLOR_EFFECTS)
@pytest.mark.parametrize(("color", "channels"), [("bgra", 4), ("gray_alpha", 2)])
def test_alpha_is_kept_and_blue_may_come_first(device, rng, name, color, channels):
    image = noise(rng, (29, 37, channels))
    got = device.run([(name, {})], image, color=color)
    assert_same(got[..., -1], image[..., -1])
    assert_right(got, expect([(name, {})], image, color))


@pytest.mark.parametrize("name", ["gaussian_noise", "random_erase", "gridmask", "rain"])
def test_an_effect_moves_with_its_image_in_one_pass(device, rng, name):
    image = noise(rng, (40, 150, 3))
    before = [("crop", {"box": (3, 2, 140, 35)}), ("flip", {})]
    after = [("flip", {"vertical": True}), ("pad", {"left": 4, "top": 1, "fill": 7})]
    steps = [*before, (name, {}), *after]
    separate = image
    for step in steps:
        separate = device.run([step], separate)
    assert_same(device.run(steps, image), separate)
    assert "pass 2" not in device.pipeline(steps).explain(device.put(image))


@pytest.mark.parametrize(
    ("name", "args", "message"),
    [
        ("erase", {"boxes": (1, 2, 3)}, "boxes has 3 number.*four for each box"),
        ("erase", {"boxes": (1, 2, 3, np.nan)}, "boxes is NaN"),
        ("erase", {"boxes": (1, 2, 3, 4), "fill": (1, 2, 3)}, "fill has 3 numbers; give one"),
        ("erase", {"boxes": (1, 2, 3, 4), "fill": 300}, "fill 300 is outside the range of u8"),
        ("random_erase", {"scale": (0.5, 0.1)}, "scale goes from 0.5 down to 0.1"),
        ("random_erase", {"ratio": (0, 1)}, "ratio is 0"),
        ("coarse_dropout", {"size": (0.5, 0.1)}, "size goes from 0.5 down to 0.1"),
        ("channel_dropout", {"drop": (1, 0), "rate": 0.5}, "either drop or rate"),
        ("channel_dropout", {"drop": (1, 0, 1)}, "drop has 3 numbers"),
        ("gaussian_noise", {"sigma": -1}, "sigma is -1"),
        ("shot_noise", {"photons": 0}, "photons is 0"),
        ("gridmask", {"period": 0}, "period is 0"),
        ("radial_blend", {"other": np.zeros((4, 4, 2), np.uint8)}, "other is 4x4"),
        ("snow_cover", {}, "has 2 channels; it needs 1 or 3"),
    ],
)
def test_refusals(name, args, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        getattr(pixfuse, name)(np.zeros((8, 8, 2), np.uint8), **args)
