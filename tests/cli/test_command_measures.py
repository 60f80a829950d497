"""pixfuse run, with a chain that ends in a measurement."""

import numpy as np
from numpy.testing import assert_array_equal
from PIL import Image


def test_pictures_of_mixed_sizes_give_one_tensor_of_sums(cli, device, picture):
    paths = ["a.png", "b.png"]
    picture(paths[0], 40, 30)
    picture(paths[1], 17, 90)
    cli("run -o sums.npy", device, "-i", paths[0], "-i", paths[1], "sum")
    sums = np.load("sums.npy")
    assert (sums.dtype, sums.shape) == (np.int64, (2, 1, 1, 3))
    for got, path in zip(sums, paths, strict=True):
        with Image.open(path) as image:
            assert_array_equal(got[0, 0], np.sum(image, axis=(0, 1)))
