"""Operations that follow from an image's own levels."""

from .trial import tried


@tried()
def equalize(like):
    return [{}]
