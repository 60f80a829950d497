"""The bilateral filter."""

from .trial import tried


@tried(
    channels=(1, 2, 3, 4),
    per_image=[
        {"size": [1, 9, 5], "sigma_space": [1, 3, 2], "sigma_level": [90, 200, 40]},
        {"sigma_space": [0.2, 3, 1.5], "sigma_level": [300, 99, 70], "border": "wrap"},
    ],
)
def bilateral_blur(like):
    sigmas = {"sigma_space": 1.6, "sigma_level": 0.45 * like.white}
    return [
        sigmas,
        {**sigmas, "size": 9, **like.edges[0]},
        {**sigmas, "size": 3, "window": "square", "per_channel": True, **like.edges[1]},
        {"size": 7, "sigma_space": 50, "sigma_level": like.white / 30, **like.edges[2]},
    ]
