"""Canny's edges."""

from .trial import tried


@tried(channels=(1, 2, 3, 4), per_image=[{"low": [0, 500, 700], "high": [900, 1000, 700]}])
def canny(like):
    match = "npp" if like.dtype in ("u8", "i8") else "opencv"
    return [
        {"low": 1.1 * like.white, "high": 3.3 * like.white},
        {"low": 0.7 * like.white, "high": 2.9 * like.white, "norm": "l2"},
        {"low": 9 * like.white, "high": 31 * like.white, "size": 5},
        {"low": 7 * like.white, "high": 23 * like.white, "size": 5, "norm": "l2"},
        {"low": 4.1 * like.white, "high": 11.3 * like.white, "operator": "scharr", "norm": "l2"},
        {"low": 0.7 * like.white, "high": 2.9 * like.white, "norm": "l2", "match": match},
        {"low": 4.1 * like.white, "high": 13 * like.white, "operator": "scharr", "match": match},
    ]
