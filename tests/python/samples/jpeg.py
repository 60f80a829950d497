"""JPEG distortion."""

from .trial import tried


@tried(channels=(1, 3), per_image=[{"quality": [1, 50, 100]}])
def jpeg_distortion(_):
    return [{}, {"quality": 12}, {"quality": 93, "chroma": "nearest"}]
