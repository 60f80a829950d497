"""The operations of training recipes. test_recipes.py has those that take a whole batch."""

from .trial import SMALLER, tried

COLORS = (1, 3)


@tried(per_image=[{"width": [1, 20, 37], "height": [29, 3, 10]}])
def random_crop(like):
    return [{"width": 1, "height": 2}, SMALLER]


@tried(
    untried={"match"},
    per_image=[
        {"width": [5, 9, 40], "height": [7, 7, 30], "scale": [(0.1, 0.2), (0.5, 1), (2, 3)]}
    ],
)
def random_resized_crop(like):
    return [
        SMALLER,
        {**SMALLER, "scale": (0.9, 1), "ratio": (3, 4), "filter": "cubic", "antialias": False},
    ]


@tried(per_image=[{"horizontal": [0, 1, 1], "vertical": [1, 0, 0.5]}])
def random_flip(like):
    return [{"horizontal": 1}, {}, {"vertical": 0.99}]


@tried(channels=COLORS, per_image=[{"hue": [0.1, 0.3, 0.5]}])
def color_jitter(like):
    return [
        {"brightness": 0.6},
        {"hue": (-0.4, 0.2)},
        {"saturation": (0.2, 0.9)},
        {"contrast": 0.7},
    ]


@tried(channels=COLORS, keeps_constant=False, per_image=[{"magnitude": [0, 13, 30]}])
def rand_augment(like):
    return [{"count": 1, "bins": 47, "magnitude": 20, "filter": "linear", "fill": like.fill}]


@tried(channels=COLORS, keeps_constant=False)
def trivial_augment(like):
    return [{"bins": 47, "filter": "linear", "fill": like.fill}]


@tried()
def patch(like):
    height, width, _ = like.shape
    box = (width // 3, height // 2, width // 2, height // 2)
    return [
        {"other": like.noise(), "x": 2, "y": -1},
        {"other": like.noise("u16"), "x": -3, "y": 9, "box": box},
    ]


@tried(mixes_batch=True, untried={"alpha", "partner"})
def mixup(like):
    return [{"weight": 0.3}]


@tried(mixes_batch=True, untried={"alpha", "partner", "weight"})
def cutmix(like):
    return [{"box": (0, 1, 1, 1)}]


@tried(mixes_batch=True, untried={"alpha", "partners"})
def ricap(like):
    height, width, _ = like.shape
    x, y = width // 3, height // 2
    return [{"x": x, "y": y, "corners": (width - x, height - y, 0, y // 2, x, 0, x // 2, y // 2)}]
