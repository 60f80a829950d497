"""The operations of training recipes on whole batches: their results, distributions and peers."""

import numpy as np
import pytest

import pixfuse
from harness import assert_near, assert_right, assert_same, expect, noise, picture
from pixfuse import Pipeline, each
from reference import OPERATIONS
from reference.chance import Chance
from reference.recipes import policy_step
from samples.trial import HEIGHT, WIDTH

MANY = (4000, 75, 100, 3)


@pytest.fixture
def v2():
    return pytest.importorskip("torchvision.transforms.v2")


def as_tensor(image):
    return pytest.importorskip("torch").from_numpy(image).permute(2, 0, 1)


def as_array(tensor):
    return tensor.permute(1, 2, 0).numpy()


def assert_same_distribution(ours, theirs):
    """Kolmogorov and Smirnov's test, at a level of 1e-5."""
    both = np.concatenate([ours, theirs])
    first, second = (np.searchsorted(np.sort(v), both, "right") / len(v) for v in (ours, theirs))
    assert np.abs(first - second).max() < 2.47 * np.sqrt(1 / len(ours) + 1 / len(theirs))


@pytest.mark.parametrize(
    ("name", "theirs", "amounts"),
    [
        ("brightness", "adjust_brightness", [0.3, 1.7]),
        ("hue", "adjust_hue", [-0.5, -0.07, 0.31]),
        ("saturation", "adjust_saturation", [0, 0.13, 1.4, 3.7]),
        ("contrast", "adjust_contrast", [0.2, 1.8]),
    ],
)
def test_each_change_of_color_jitter_is_torchvisions(device, rng, v2, name, theirs, amounts):
    image = noise(rng, (64, 64, 3))
    for amount in amounts:
        got = device.call(pixfuse.color_jitter, image, **{name: (amount, amount)})
        assert_near(
            got, as_array(getattr(v2.functional, theirs)(as_tensor(image), amount)), 1, amount
        )


def test_color_jitter_makes_its_changes_in_every_order(device, rng):
    batch = noise(rng, (120, 5, 7, 3), "f32")
    amounts = {"brightness": 0.5, "saturation": 0.9, "hue": 0.3, "contrast": 0.8}
    chain = Pipeline().color_jitter(**amounts)
    orders = zip(*(chain.drawn(batch, 0, f"order{k}", seed=0) for k in range(4)), strict=True)
    assert len(set(orders)) == 24
    for i, got in enumerate(device.call(chain, batch)):
        want = OPERATIONS["color_jitter"](
            picture(batch[i]), Chance("color_jitter", 0, i), **amounts
        )
        assert_near(got, want.values, 2e-5, i)


def policy_draws(chain, batch, number=0):
    choices, strengths = (
        chain.drawn(batch, 0, f"{key}{number}", seed=0) for key in ("choice", "strength")
    )
    return list(zip(choices.astype(int).tolist(), strengths.tolist(), strict=True))


@pytest.mark.parametrize("name", ["rand_augment", "trivial_augment"])
def test_a_policy_applies_each_images_own_operations(device, rng, name):
    batch = noise(rng, (90, HEIGHT, WIDTH, 3)) // 2 + 40
    chain = Pipeline(f"{name} filter=linear fill=9,99,199")
    want = list(batch)
    for number in range(1 if name == "trivial_augment" else 2):
        draws = policy_draws(chain, batch, number)
        assert len({choice for choice, _ in draws}) == 14
        for i, draw in enumerate(draws):
            step = policy_step(
                picture(want[i]),
                *draw,
                name == "trivial_augment",
                filter="linear",
                fill=(9, 99, 199),
            )
            want[i] = device.run([step], want[i])
    assert_same(device.call(chain, batch), want)


@pytest.mark.parametrize("name", ["rand_augment count=1 magnitude=17", "trivial_augment"])
def test_each_choice_of_a_policy_is_torchvisions(device, rng, v2, name):
    batch = noise(rng, (90, HEIGHT, WIDTH, 3)) // 2 + 40
    chain = Pipeline(f"{name} filter=linear")
    theirs = v2.TrivialAugmentWide() if name == "trivial_augment" else v2.RandAugment()
    space = list(theirs._AUGMENTATION_SPACE.items())
    for image, got, (choice, strength) in zip(
        batch, device.call(chain, batch), policy_draws(chain, batch), strict=True
    ):
        title, (magnitudes, signed) = space[choice]
        levels = magnitudes(31, HEIGHT, WIDTH)
        level = 0 if levels is None else float(levels[round(30 * abs(strength))])
        level *= -1 if signed and strength < 0 else 1
        want = theirs._apply_image_or_video_transform(
            as_tensor(image), title, level, v2.InterpolationMode.BILINEAR, {"others": None}
        )
        assert_near(got, as_array(want), 1, (title, level))


def test_a_policy_draws_choices_and_strengths_evenly():
    choices, strengths = np.transpose(policy_draws(Pipeline("trivial_augment"), MANY))
    rng = np.random.default_rng(0)
    assert_same_distribution(choices, rng.integers(0, 14, 20000))
    assert_same_distribution(
        strengths, rng.integers(0, 31, 20000) * rng.choice([-1, 1], 20000) / 30
    )


@pytest.mark.parametrize("bounds", [{}, {"scale": (0.9, 1), "ratio": (0.5, 1.25)}])
def test_random_resized_crop_draws_as_torchvision_does(v2, bounds):
    pytest.importorskip("torch").manual_seed(0)
    image = as_tensor(np.zeros(MANY[1:], np.uint8))
    transform = v2.RandomResizedCrop(8, **bounds)
    theirs = [transform.make_params([image]) for _ in range(2000)]
    chain = Pipeline().random_resized_crop(width=8, height=8, **bounds)
    for key, their_key in {
        "x": "left",
        "y": "top",
        "crop_width": "width",
        "crop_height": "height",
    }.items():
        assert_same_distribution(
            chain.drawn(MANY, 0, key, seed=0), [box[their_key] for box in theirs]
        )


def test_a_random_resized_crop_is_torchvisions_of_its_box(device, rng, v2):
    batch = noise(rng, (4, 75, 100, 3))
    chain = Pipeline("random_resized_crop width=32 height=24 match=pillow")
    boxes = [
        chain.drawn(batch, 0, key, seed=0).astype(int).tolist()
        for key in ("y", "x", "crop_height", "crop_width")
    ]
    for image, got, *box in zip(batch, device.call(chain, batch), *boxes, strict=True):
        assert_near(got, as_array(v2.functional.resized_crop(as_tensor(image), *box, [24, 32])), 1)


@pytest.mark.parametrize("alpha", [0.01, 0.2, 1, 8])
def test_mixup_draws_from_the_beta_distribution(alpha):
    weights = Pipeline().mixup(alpha=alpha).drawn(MANY, 0, "weight", seed=0)
    assert_same_distribution(
        weights.round(9), np.random.default_rng(0).beta(alpha, alpha, 20000).round(9)
    )


@pytest.mark.parametrize("before", ["", "flip invert", "resize width=20 height=12 filter=nearest"])
@pytest.mark.parametrize("name", ["mixup", "cutmix"])
def test_pairs_are_mixed_as_they_are_at_that_point(device, rng, name, before):
    batch = noise(rng, (7, HEIGHT, WIDTH, 3))
    chain = Pipeline(f"{before} {name} probability=each:1/1/0/1/1/1/1")
    images, got = device.call(Pipeline(before), batch), device.call(chain, batch)
    weights = chain.drawn(batch, name, "weight", seed=0)
    assert_same(chain.drawn(batch, name, "partner", seed=0), np.roll(np.arange(7), 1))
    assert weights[2] == 1
    assert_same(got[2], images[2])
    for i in (0, 1, 3, 4, 5, 6):
        args = {"weight": weights[i]}
        if name == "cutmix":
            args = {
                "box": [
                    int(chain.drawn(batch, name, key, seed=0)[i])
                    for key in ("x", "y", "width", "height")
                ]
            }
            assert weights[i] == pytest.approx(
                1 - 3 * args["box"][2] * args["box"][3] / got[i].size
            )
        assert_right(
            got[i], expect([(name, {"partner": picture(images[i - 1]), **args})], images[i])
        )


def test_cutmix_draws_as_torchvision_does(v2):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    batch = torch.zeros(1, 1, *MANY[1:3])
    transform = v2.CutMix(alpha=0.7)
    theirs = [transform.make_params([batch])["lam_adjusted"] for _ in range(2000)]
    assert_same_distribution(Pipeline("cutmix alpha=0.7").drawn(MANY, 0, "weight", seed=0), theirs)


def test_ricap_shows_each_partner_by_its_weight(device):
    batch = np.broadcast_to(
        np.arange(9, dtype=np.uint8)[:, None, None, None], (9, HEIGHT, WIDTH, 1)
    ).copy()
    chain = Pipeline("ricap alpha=2")
    partners, weights = (
        np.transpose([chain.drawn(batch, 0, f"{key}{k}", seed=0) for k in range(4)])
        for key in ("partner", "weight")
    )
    assert_same(partners[:, 0], np.arange(9))
    for got, own, shares in zip(
        device.call(chain, batch), partners.astype(int), weights, strict=True
    ):
        assert_near(
            np.bincount(got.ravel(), minlength=9) / got.size, np.bincount(own, shares, 9), 1e-9
        )


def test_ricap_with_given_tiles(device, rng):
    batch = noise(rng, (3, HEIGHT, WIDTH, 3))
    args = {"x": 10, "y": 20, "corners": (27, 9, 3, 4, 0, 20, 10, 0)}
    got = device.call(pixfuse.ricap, batch, partners=each([(2, 1, 1, 0)] * 3), **args)
    assert_right(
        got[1],
        expect(
            [("ricap", {"partners": [picture(batch[i]) for i in (2, 1, 1, 0)], **args})], batch[1]
        ),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mixup partner=2", "there are 2 images"),
        ("resize width=each:5/6 cutmix", "resize them first"),
        ("ricap x=5 corners=9,0,0,0,0,0,0,0", "tile 0 of image 0 leaves"),
        ("random_crop width=9 height=2", "larger than image 0"),
        ("random_resized_crop width=2 height=2 scale=1,0.5", "low end first"),
        ("color_jitter hue=-0.1", "not negative"),
        ("rand_augment bins=5", "below bins"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ValueError, match=message):
        Pipeline(text)(np.zeros((2, 8, 8, 3), np.uint8))


def test_mixing_in_place_is_refused():
    batch = np.zeros((2, 8, 8, 3), np.uint8)
    with pytest.raises(ValueError, match="mixup"):
        pixfuse.mixup(batch, out=batch)
