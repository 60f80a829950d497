"""Probabilities, ranges and seeds, which every operation has."""

import multiprocessing
import pickle

import numpy as np
import pytest

import pixfuse
from harness import assert_same, noise
from pixfuse import Pipeline, each, uniform
from reference.chance import Chance
from samples import NAMES, TRIALS, noise_for, step_for
from samples.trial import HEIGHT, WIDTH

MANY = (20000, 1, 1, 1)


@pytest.mark.parametrize("name", NAMES)
def test_a_probability_applies_the_operation_to_some_and_leaves_the_rest(device, rng, name):
    batch = noise_for(rng, name, (3, HEIGHT, WIDTH, 3))
    _, args = step_for(rng, name, batch[0])
    always = device.run([(name, args)], batch)
    some = [(name, {**args, "probability": each([1, 0, 1])})]
    if TRIALS[name].ends_chain or (always.dtype, always.shape[3:]) != (
        batch.dtype,
        batch.shape[3:],
    ):
        with pytest.raises(ValueError, match="probability"):
            device.run(some, batch)
        return
    for got, want in zip(device.run(some, batch), [always[0], batch[1], always[2]], strict=True):
        assert_same(got, want)


def test_images_that_skip_a_step_still_get_what_surrounds_it(device, rng):
    batch = noise(rng, (6, HEIGHT, WIDTH, 3))
    before = Pipeline("crop x=2 y=3 flip invert pad left=2 fill=9")
    after = Pipeline("pad top=1 fill=3 vignette convert_color to=bgr normalize mean=0.5")
    chain = before + Pipeline("median_blur probability=0.5") + after
    applied = chain.drawn(batch, "median_blur", "applied", seed=1)
    assert 0 < applied.sum() < 6
    blurred, plain = (
        device.call(before + Pipeline(text) + after, batch) for text in ("median_blur", "")
    )
    assert_same(
        device.call(chain, batch, seed=1), np.where(applied[:, None, None, None], blurred, plain)
    )


@pytest.mark.parametrize(
    ("name", "key", "low", "high", "values"),
    [
        ("brightness", "alpha", 0.5, 1.5, None),
        ("posterize", "bits", 2, 5, {2, 3, 4, 5}),
        ("gaussian_blur", "size", 3, 7, {3, 5, 7}),
        ("median_blur", "size", 1, 5, {1, 3, 5}),
        ("resize", "width", 9, 11, {9, 10, 11}),
    ],
)
def test_each_image_gets_what_it_drew_from_a_range(device, rng, name, key, low, high, values):
    batch = noise(rng, (24, 9, 11, 3))
    chain = getattr(Pipeline(), name)(**{key: uniform(low, high)})
    assert str(chain) == f"{name} {key}=uniform:{low},{high}"
    assert pickle.loads(pickle.dumps(chain)) == chain
    drawn = chain.drawn(batch, name, key, seed=5)
    assert set(drawn) == values if values else low <= drawn.min() < drawn.max() < high
    for got, image, value in zip(device.call(chain, batch, seed=5), batch, drawn, strict=True):
        assert_same(got, device.call(getattr(pixfuse, name), image, **{key: value}))


def test_draws_are_uniform_and_independent():
    chain = Pipeline(
        "brightness alpha=uniform:0,1 beta=uniform:0,1 probability=0.3 brightness alpha=uniform:0,1"
    )
    draws = [chain.drawn(MANY, 0, key, seed=0) for key in ("alpha", "beta", "applied")]
    draws += [
        chain.drawn(MANY, 1, "alpha", seed=0),
        chain.drawn(MANY, 0, "alpha", seed=1),
        np.roll(draws[0], 1),
    ]
    assert abs(draws[2].mean() - 0.3) < 0.012
    assert np.abs(np.sort(draws[0]) - np.linspace(0, 1, MANY[0])).max() < 0.014
    assert np.abs(np.corrcoef(draws) - np.eye(6)).max() < 0.03


def test_the_generator_is_the_documented_one():
    chain = Pipeline("flip brightness brightness beta=uniform:2,7")
    got = chain.drawn((1, 1), 2, "beta", seed=2**63 + 5, sample=77)
    assert got == Chance("brightness", 2**63 + 5, 77, namesakes=1).uniform("beta", 0, 2, 7)
    assert (
        Pipeline("brightness beta=uniform:0,1").drawn((1, 1), 0, "beta", seed=0)
        == 0.7435567481799407
    )


RECIPE = Pipeline(
    "random_resized_crop width=16 height=16 random_flip rand_augment "
    "color_jitter brightness=0.4 contrast=0.4 saturation=0.4 hue=0.1 gaussian_noise"
)


def test_an_image_draws_by_its_sample_number_and_not_its_place(device, rng):
    batch = noise(rng, (8, HEIGHT, WIDTH, 3))
    whole = device.call(RECIPE, batch, seed=3, sample=100)
    assert_same(device.call(RECIPE, batch[5:], seed=3, sample=105), whole[5:])
    assert_same(
        device.call(RECIPE, batch[[6, 1]], seed=3, sample=np.array([106, 101])), whole[[6, 1]]
    )
    assert_same(device.call(RECIPE, batch[2], seed=3, sample=[7, 102])[1], whole[2])


def test_different_draws_take_the_same_few_launches_and_no_compile(gpu, rng):
    batch = gpu.put(noise(rng, (64, HEIGHT, WIDTH, 3)))
    chain = Pipeline("trivial_augment")
    chain(batch, seed=0)
    for seed in range(1, 6):
        before = pixfuse.counters()
        chain(batch, seed=seed)
        assert pixfuse.counters()["launches"] - before["launches"] <= 14
        assert pixfuse.counters()["compiles"] == before["compiles"]


def _unseeded(_):
    return float(pixfuse.brightness(np.ones((1, 1), np.float32), alpha=uniform(0, 1))[0, 0])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_without_a_seed_calls_and_forked_workers_draw_anew():
    here = [_unseeded(i) for i in range(3)]
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        assert len({*here, *pool.map(_unseeded, range(3), 1)}) == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("brightness alpha=uniform:2,1", "give the low end first"),
        ("brightness alpha=uniform:2", "a range has two ends"),
        ("brightness probability=1.5", "from 0 to 1"),
        ("posterize bits=uniform:1.5,3", "whole number"),
        ("crop box=uniform:0,5", "takes no range"),
        ("median_blur size=uniform:1,99", "at most 16 whole numbers"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(ValueError, match=message):
        Pipeline(text)


def test_questions_about_draws_are_checked():
    chain = Pipeline("flip flip mixup")
    with pytest.raises(ValueError, match="flip 2 times"):
        chain.drawn(MANY, "flip", "applied", seed=0)
    with pytest.raises(ValueError, match="mixup has no number 'lambda'"):
        chain.drawn(MANY, "mixup", "lambda", seed=0)
    with pytest.raises(ValueError, match="sample has 2 numbers"):
        chain(np.zeros((3, 1, 1, 1), np.uint8), sample=[1, 2])
