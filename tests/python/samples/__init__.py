"""Arguments to try each operation with, in a module for each family."""

import importlib
import pkgutil

import numpy as np

from harness import IMAGE_KEYS, dtype_of, noise

from .trial import HEIGHT, TRIALS, WIDTH, Like

for _family in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_family.name}")

NAMES = tuple(TRIALS)


def suited(name, shape, dtype):
    """The shape and type with the nearest channels and type that an operation takes."""
    trial = TRIALS[name]
    channels = min(trial.channels or shape[-1:], key=lambda count: abs(count - shape[-1]))
    return (*shape[:-1], channels), dtype if dtype in trial.dtypes else trial.dtypes[0]


def noise_for(rng, name, shape, dtype="u8"):
    return noise(rng, *suited(name, shape, dtype))


def sets_of(name):
    like = Like(np.random.default_rng(0), *suited(name, (HEIGHT, WIDTH, 3), "u8"))
    return TRIALS[name].sets(like)


def step_for(rng, name, image, variant=0):
    sets = TRIALS[name].sets(Like(rng, image.shape, dtype_of(image)))
    return name, dict(sets[variant % len(sets)])  # a copy, since operations share their sets


def args_for_list(steps):
    """The first step's arguments, with every step's images."""
    args = steps[0][1]
    return args | {key: [own[key] for _, own in steps] for key in IMAGE_KEYS & args.keys()}
