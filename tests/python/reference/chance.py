"""The documented generator of random numbers."""

import numpy as np

GOLDEN = 0x9E3779B9
_ALL = 2**64 - 1


def mix_keys(key, more):
    h = (key + (more + 1) * 0x9E3779B97F4A7C15) & _ALL
    h = ((h ^ h >> 30) * 0xBF58476D1CE4E5B9) & _ALL
    h = ((h ^ h >> 27) * 0x94D049BB133111EB) & _ALL
    return h ^ h >> 31


def key_of_word(word):
    h = 0xCBF29CE484222325
    for letter in word.encode():
        h = ((h ^ letter) * 0x100000001B3) & _ALL
    return h


def as_words(numbers):
    """Whole numbers modulo 2^32, in an array whose arithmetic wraps round."""
    return np.atleast_1d(numbers).astype(np.int64).astype(np.uint32)


def finish_scramble(h, salt):
    h = (h ^ h >> 15 ^ salt) * np.uint32(0x846CA68B)
    return h ^ h >> 16


def scramble(h, salt):
    return finish_scramble((h ^ h >> 16) * np.uint32(0x7FEB352D), salt)


def fraction(words):
    return (words >> 9) / 2**23


class Chance:
    """What an operation draws for one image. `namesakes` precede it in its chain."""

    def __init__(self, operation, seed=0, sample=0, namesakes=0):
        own = mix_keys(key_of_word(operation), namesakes)
        self._key = mix_keys(mix_keys(mix_keys(0, seed), sample), own)
        self.pixel_keys = self.bits("pixels") % 2**32, self.bits("pixels") >> 32

    def bits(self, stream, index=0):
        """A stream is a number or a word."""
        return mix_keys(
            self._key, (key_of_word(stream) if isinstance(stream, str) else stream) + index
        )

    def uniform(self, stream, index=0, low=0, high=1):
        return low + (high - low) * ((self.bits(stream, index) >> 11) / 2**53)

    def integer(self, stream, index, low, high):
        """Both ends included."""
        return int(np.floor(self.uniform(stream, index, low, high + 1)))

    def words(self, stream, x, y):
        """The 32 bits of the pixels at (x, y)."""
        first, second = self.pixel_keys
        x, y = as_words(x), as_words(y)
        row = scramble(y + as_words(first), as_words(second + stream * GOLDEN))
        return scramble(x * np.uint32(GOLDEN) + row, scramble(row ^ as_words(first), y))

    def image_words(self, stream, image):
        return self.words(stream, np.arange(image.width), np.arange(image.height)[:, None])
