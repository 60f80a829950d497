"""The operations of training recipes, for the first image of seed 0 unless given a Chance."""

import math

import numpy as np

from .chance import Chance
from .picture import OPERATIONS, operation, run


def _anywhere(image, chance, width, height):
    x = chance.integer(0, 0, 0, image.width - width)
    return x, chance.integer(1, 0, 0, image.height - height), width, height


@operation
def random_crop(image, width, height):
    return OPERATIONS["crop"](image, box=_anywhere(image, Chance("random_crop"), width, height))


def _drawn_box(image, chance, scale, ratio):
    for turn in range(1, 11):
        area = image.width * image.height * chance.uniform(2 * turn, 0, *scale)
        shape = math.exp(chance.uniform(2 * turn, 1, *np.log(ratio)))
        width, height = round(math.sqrt(area * shape)), round(math.sqrt(area / shape))
        if 0 < width <= image.width and 0 < height <= image.height:
            return _anywhere(image, chance, width, height)
    width, height = image.width, image.height
    if width / height < ratio[0]:
        height = max(round(width / ratio[0]), 1)
    elif width / height > ratio[1]:
        width = max(round(height * ratio[1]), 1)
    return (image.width - width) // 2, (image.height - height) // 2, width, height


@operation
def random_resized_crop(image, scale=(0.08, 1), ratio=(3 / 4, 4 / 3), **resizing):
    box = _drawn_box(image, Chance("random_resized_crop"), scale, ratio)
    return run([("crop", {"box": box}), ("resize", resizing)], image)


@operation
def random_flip(image, horizontal=None, vertical=None):
    chance = Chance("random_flip")
    across = (0.5 if vertical is None else 0) if horizontal is None else horizontal
    return OPERATIONS["flip"](
        image, chance.uniform(0) < across, chance.uniform(1) < (vertical or 0)
    )


@operation
def color_jitter(image, chance=None, **amounts):
    chance = chance or Chance("color_jitter")
    order = []
    for k in range(4):
        place = chance.integer(4, k, 0, k)
        order.append(k)
        order[k], order[place] = order[place], order[k]
    for k in order:
        name = ("brightness", "saturation", "hue", "contrast")[k]
        if name not in amounts:
            continue
        bounds = amounts[name]
        if np.ndim(bounds) == 0:
            bounds = (-bounds, bounds) if name == "hue" else (max(1 - bounds, 0), 1 + bounds)
        amount = chance.uniform(k, 0, *bounds)
        others = {"method": "torchvision"} if name == "saturation" else {}
        image = OPERATIONS[name](image, amount * 360 if name == "hue" else amount, **others)
    return image


def policy_step(image, choice, strength, wide, **warping):
    """The operation and its arguments for one round's choice."""
    shear = strength * (0.99 if wide else 0.3)
    sides = np.array([image.width, image.height])
    shift = np.trunc(strength * (32 + 0 * sides if wide else 150 / 331 * sides))
    angle = math.radians(strength * (135 if wide else 30))
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    middle = (sides - 1) / 2
    factor = 1 + strength * (0.99 if wide else 0.9)
    backwards = [
        [[1, shear, shear / 2], [0, 1, 0]],
        [[1, 0, 0], [shear, 1, shear / 2]],
        [[1, 0, -shift[0]], [0, 1, 0]],
        [[1, 0, 0], [0, 1, -shift[1]]],
        np.column_stack([turn, middle - turn @ middle]),
    ]
    return [
        ("brightness", {}),
        *(("warp_affine", {"matrix": m, "inverse": True, **warping}) for m in backwards),
        ("brightness", {"alpha": factor}),
        ("saturation", {"factor": factor, "method": "torchvision"}),
        ("contrast", {"factor": factor}),
        ("sharpness", {"factor": factor}),
        ("posterize", {"bits": round(8 - (6 if wide else 4) * abs(strength))}),
        ("solarize", {"threshold": image.white * (1 - abs(strength))}),
        ("autocontrast", {}),
        ("equalize", {}),
    ][choice]


def _round(image, chance, number, magnitude, bins, wide, filter="nearest", fill=0):
    strength = magnitude / (bins - 1) * (-1 if chance.integer(3 * number, 1, 0, 1) else 1)
    choice = chance.integer(3 * number, 0, 0, 13)
    return run([policy_step(image, choice, strength, wide, filter=filter, fill=fill)], image)


@operation
def rand_augment(image, count=2, magnitude=9, bins=31, **warping):
    for number in range(count):
        image = _round(image, Chance("rand_augment"), number, magnitude, bins, False, **warping)
    return image


@operation
def trivial_augment(image, bins=31, **warping):
    chance = Chance("trivial_augment")
    return _round(image, chance, 0, chance.integer(2, 0, 0, bins - 1), bins, True, **warping)


@operation
def patch(image, other, x=0, y=0, box=None):
    left, top, width, height = (0, 0, other.width, other.height) if box is None else box
    values = image.values.copy()
    for j in range(max(-y, 0), min(height, image.height - y)):
        columns = np.arange(max(-x, 0), min(width, image.width - x))
        values[y + j, x + columns] = (
            other.values[top + j, left + columns] * image.white / other.white
        )
    return image.becomes(values)


@operation
def mixup(image, partner=None, weight=None):
    """A picture alone is its own partner."""
    return OPERATIONS["blend"](partner or image, image, 1 - (weight or 0))


@operation
def cutmix(image, partner=None, box=(0, 0, 0, 0)):
    return patch(image, partner or image, *box[:2], box)


@operation
def ricap(image, x, y, corners, partners=None):
    x, y = min(x, image.width), min(y, image.height)
    result = image
    for tile, source in enumerate(partners or [image] * 4):
        left, width = (x, image.width - x) if tile % 2 else (0, x)
        top, height = (y, image.height - y) if tile // 2 else (0, y)
        result = patch(
            result, source, left, top, (*corners[2 * tile : 2 * tile + 2], width, height)
        )
    return result
