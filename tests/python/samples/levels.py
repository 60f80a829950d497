"""Operations that follow from an image's own levels."""

from .trial import tried

BOTH_WAYS = [{}, {"per_channel": False}]


@tried(untried={"luma", "method"})
def equalize(like):
    return [{}]


@tried(per_image=[{"factor": [0, 0.6, 1.9]}, {"factor": [2, 0.6, -1], "center": [9, 128, 200]}])
def contrast(like):
    return [{"factor": 1.7}, {"factor": 0.3}, {"factor": 1.5, "center": like.ramp * like.white}]


@tried()
def autocontrast(like):
    return BOTH_WAYS


@tried()
def standardize(like):
    return BOTH_WAYS
