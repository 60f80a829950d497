"""Seeded chains of any operations, types, layouts, strides, regions and batches.

Each operation of a chain is first called alone, and judged by its float64 reference. The strict
chain must then equal those calls. The fused one must be as near to the reference as they are.
PIXFUSE_TEST_CHAINS asks for more chains than the usual few.
"""

import dataclasses
import functools
import itertools
import os

import numpy as np
import pytest

import pixfuse
import reference
import samples
from harness import (
    DTYPES,
    IMAGE_KEYS,
    Device,
    assert_right,
    assert_same,
    dtype_of,
    expect,
    from_layout,
    noise,
    on_images,
    picture,
    to_layout,
)
from samples import NAMES, TRIALS
from samples.trial import HEIGHT, WIDTH

RANDOM = {op.name for op in pixfuse.operations() if op.is_random}
ASKED = int(os.environ.get("PIXFUSE_TEST_CHAINS", 0))
CHAINS = {"cpu": ASKED or 400, "cuda": ASKED or 48}  # each costs a GPU several compiles
PARTS = 16


def random_images(rng):
    dtype = "u8" if rng.random() < 0.5 else str(rng.choice(DTYPES))
    channels, count = rng.choice([1, 3, 3, 3, 4, 5]), rng.integers(1, 4)
    sizes = [(HEIGHT, WIDTH), *rng.integers(1, (48, 100), (3, 2))]
    chosen = sizes[:count] if rng.random() < 0.3 else [sizes[rng.integers(2)]] * count
    return [noise(rng, (*size, channels), dtype) for size in chosen]


def random_region(rng, images):
    boxes = []
    for height, width, _ in (image.shape for image in images):
        x, y = rng.integers(width // 3 + 1), rng.integers(height // 3 + 1)
        boxes.append((x, y, width - 2 * x, height - 2 * y))
    return [("crop", {"box": box}) for box in boxes], ("crop", {"box": boxes})


@functools.cache
def names_that_take(*given):
    return [name for name in NAMES if samples.suited(name, *given) == given]


def random_step(rng, images):
    """What each image gets, and the same for all as one step. Their sizes may not suit it."""
    name = str(rng.choice(names_that_take(images[0].shape[-1:], dtype_of(images[0]))))
    variant = rng.integers(100)
    steps = [samples.step_for(rng, name, image, variant) for image in images]
    args = samples.args_for_list(steps)
    seconds = IMAGE_KEYS & args.keys()
    return [(name, args | {key: own[key] for key in seconds}) for _, own in steps], (name, args)


def color_after(step, color, channels):
    name, args = step
    if name in ("yuv_to_rgb", "hsv_to_rgb", "demosaic"):
        return "rgba"[:channels]
    if name in ("rgb_to_hsv", "rgb_to_yuv", "in_range", "canny"):
        return None
    if name == "permute_channels":
        return color if channels == 3 and color in ("rgb", "bgr") else None
    return args.get("to", color)


@dataclasses.dataclass
class Chain:
    """Grows by an operation at a time, which `device` runs alone."""

    device: Device
    results: list
    steps: list = dataclasses.field(default_factory=list)
    own_steps: list = dataclasses.field(default_factory=list)
    color: str | None = None

    def can_grow(self):
        """The references' tolerances are for pictures, not for floats far beyond white."""
        if self.steps and TRIALS[self.steps[-1][0]].ends_chain:
            return False
        is_whole = dtype_of(self.results[0]) in reference.LOWEST
        return is_whole or all(np.abs(result).max() < 8 for result in self.results)

    def takes(self, step):
        name = step[0]
        if name in RANDOM and name in dict(self.steps):  # a namesake draws other numbers
            return False
        if TRIALS[name].mixes_batch and len(self.results) > 1:  # the reference takes one image
            return False
        try:
            Device().pipeline([step]).explain(self.results, color=self.color)
        except ValueError:
            return False
        return True

    def add(self, own, step):
        keywords = {"color": self.color, "sample": [0] * len(own)}
        results = list(self.device.run([step], self.results, **keywords))
        for got, image, one in zip(results, self.results, own, strict=True):
            assert_right(got, expect([one], image, self.color), one[0], as_a_whole=False)
        self.results, self.color = results, color_after(step, self.color, results[0].shape[-1])
        self.steps.append(step)
        self.own_steps.append(own)


def random_chain(rng, device, images):
    chain = Chain(device, images)
    if rng.random() < 0.25:
        chain.add(*random_region(rng, images))
    length = len(chain.steps) + rng.integers(1, 6)
    for _ in range(1000):
        if len(chain.steps) == length or not chain.can_grow():
            return chain
        own, step = random_step(rng, chain.results)
        if chain.takes(step):
            chain.add(own, step)
    raise AssertionError(f"no operation can follow {chain.steps}")


class Canvas:
    """An image or a batch on a device, amid other samples, which must stay as they are."""

    def __init__(self, rng, device, hwc, layout):
        gaps = [rng.integers(4), rng.integers(4), rng.random() < 0.2] * np.array(rng.random() < 0.7)
        around = noise(rng, (*hwc.shape[:-3], *np.add(hwc.shape[-3:], gaps)), dtype_of(hwc))
        self.inside = (..., *(slice(int(gap), None) for gap in gaps))
        around[self.inside] = hwc
        self.before, self.device, self.layout = around, device, layout
        self.whole = device.put(to_layout(around.copy(), layout))
        rows, columns, channels = self.inside[1:]
        self.view = self.whole[(..., channels, rows, columns) if layout == "chw" else self.inside]

    def read(self):
        after = from_layout(self.device.get(self.whole), self.layout).copy()
        pixels = after[self.inside].copy()
        after[self.inside] = self.before[self.inside]
        assert after.tobytes() == self.before.tobytes(), "something beside the image was written"
        return pixels


def run_in_canvases(rng, device, chain, images, strict):
    layout, out_layout = (str(name) for name in rng.choice(["hwc", "hwc", "chw"], 2))

    def place(arrays, layout):
        as_tensor = rng.random() < 0.7 and len({array.shape for array in arrays}) == 1
        canvases = [
            Canvas(rng, device, a, layout) for a in ([np.stack(arrays)] if as_tensor else arrays)
        ]
        return canvases, canvases[0].view if as_tensor else [canvas.view for canvas in canvases]

    def laid_out(others):
        return [to_layout(other, layout) for other in others]

    _, src = place(images, layout)
    targets, out = place([np.zeros_like(result) for result in chain.results], out_layout)
    pipeline = device.pipeline([(name, on_images(laid_out, args)) for name, args in chain.steps])
    draws = {"seed": 0, "sample": [0] * len(images)}
    pipeline(src, out=out, layout=layout, out_layout=out_layout, strict=strict, **draws)
    parts = [target.read() for target in targets]
    return parts[0] if parts[0].ndim == 4 else parts


def nudged(rng, steps, image):
    """The reference, with as much as a rounding added between the operations."""
    result = expect(steps[:1], image)
    for name, args in steps[1:]:
        unit = {"f16": 2**-11, "bf16": 2**-8, "f32": 2**-20}.get(result.dtype, 0.5)
        result = result.becomes(result.values + rng.uniform(-unit, unit, result.values.shape))
        result = reference.run([(name, on_images(picture, args))], result)
    return result.values


def assert_as_near(rng, fused, separate, steps, image, context):
    """A later operation, such as a threshold, may make much of a rounding. So the scale is the
    error of the separate calls or, where they are lucky, that of a reference that is nudged."""
    want = expect(steps, image)
    scale = max(reference.WHITE.get(want.dtype, 1), np.abs(want.values).max())
    least = (want.dtype in reference.LOWEST) + scale / 1024

    def error(values):
        return np.abs(values.astype(np.float64) - want.values).mean()

    others = itertools.chain([separate], (nudged(rng, steps, image) for _ in range(8)))
    assert any(error(fused) <= 2 * error(other) + least for other in others), context


def check_random_chain(device, seed):
    rng, strict = np.random.default_rng(seed), seed % 4 == 0
    images = random_images(rng)
    chain = random_chain(rng, device if strict else Device(), images)
    got = run_in_canvases(rng, device, chain, images, strict)
    context = f"{Device().pipeline(chain.steps)}, on {dtype_of(images[0])} of {images[0].shape}"
    for i, (result, separate) in enumerate(zip(got, chain.results, strict=True)):
        if strict:
            assert_same(result, separate, context)
        else:
            steps = [own[i] for own in chain.own_steps]
            assert_as_near(rng, result, separate, steps, images[i], context)


@pytest.mark.parametrize("part", range(PARTS))
def test_random_chains(device, part):
    seeds = range(CHAINS[device.name])
    for seed in seeds[len(seeds) * part // PARTS : len(seeds) * (part + 1) // PARTS]:
        try:
            check_random_chain(device, seed)
        except Exception as failure:
            raise AssertionError(f"the chain of seed {seed} failed") from failure
