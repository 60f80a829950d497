"""pixfuse run: frames for a video encoder."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image


@pytest.mark.parametrize(
    ("words", "chroma"),
    [("--layout nv12", [90, 240, 90, 240]), ("out_layout=i420", [90, 90, 240, 240])],
)
def test_frames_have_their_chroma_under_their_luma(cli, device, words, chroma):
    Image.new("RGB", (9, 7), "red").save("red.png")
    cli("run -i red.png -o t.npy", device, "resize width=4 height=2 rgb_to_yuv", words)
    expected = np.array([[81] * 4, [81] * 4, chroma], np.uint8)
    assert_array_equal(np.load("t.npy"), expected[None, ..., None], strict=True)


def test_frames_need_even_sides_and_a_tensor(cli):
    Image.new("RGB", (9, 8)).save("a.png")
    assert "needs even sides" in cli.refuses("run -i a.png -o t.npy --layout nv12 rgb_to_yuv")
    chain = "resize width=4 height=2 rgb_to_yuv out_layout=i420"
    assert "layout i420, write -o FILE.npy" in cli.refuses("run -i a.png -o out", chain)
