"""Masks, points and boxes follow the picture."""

import numpy as np
import pytest

from harness import assert_near, assert_same
from pixfuse import Pipeline

SHAPE = (90, 120)
CHAINS = [
    "letterbox width=100 height=100 fill=114",
    "random_resized_crop width=150 height=140 scale=0.6,1 random_flip color_jitter brightness=0.1",
    "rotate angle=uniform:-40,40 probability=0.7 gaussian_blur size=3 pad left=7 top=2",
    "rand_augment filter=linear",
    "rotate90 transpose flip vertical=true resize width=200 height=100 match=opencv",
    "warp_perspective matrix=1,0.1,3,-0.05,1.1,-2,0.001,0.0005,1 flip",
    "crop x=4 fisheye strength=0.3 resize width=180 height=170 water amplitude=3 wavelength=150",
]


def centre_of(weights):
    rows, columns = np.indices(weights.shape) + 0.5
    return np.array([(weights * columns).sum(), (weights * rows).sum()]) / weights.sum()


@pytest.mark.parametrize("text", CHAINS)
def test_a_marked_square_lands_where_its_labels_do(device, text):
    chain, masks = Pipeline(text), np.zeros((6, *SHAPE, 1), np.uint8)
    masks[:, 40:48, 50:62] = 7
    moved = device.get(chain.map_masks(device.put(masks), fill=255, seed=4))
    points = chain.map_points(masks, np.tile([56, 44], (6, 1, 1)), seed=4)
    boxes = chain.map_boxes(masks, [[(50, 40, 62, 48)]] * 6, seed=4)
    for mask, point, box in zip(moved, points, boxes, strict=True):
        assert set(np.unique(mask)) <= {0, 7, 255}
        rows, columns = np.nonzero(mask[..., 0] == 7)
        assert_near(point[0], centre_of(mask[..., 0] == 7), 1.2)
        assert_near(
            box[0], np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]), 1.9
        )
    assert_near(
        chain.map_points(masks, points, to="source", seed=4), np.tile([56, 44], (6, 1, 1)), 1e-4
    )


@pytest.mark.parametrize("text", [text for text in CHAINS if "augment" not in text])
def test_a_spot_of_the_picture_lands_where_its_point_does(device, text):
    rows, columns = np.indices(SHAPE) + 0.5
    spot = np.exp(-((columns - 55.3) ** 2 + (rows - 47.8) ** 2) / 4).astype(np.float32)
    chain = Pipeline(text.replace(" fill=114", ""))
    assert_near(
        chain.map_points(spot, [(55.3, 47.8)], seed=9)[0],
        centre_of(device.call(chain, spot, seed=9)),
        0.2,
    )


def test_boxes_of_a_letterbox_go_back_and_are_cut_to_the_image():
    chain, frames = (
        Pipeline("letterbox width=640 height=640"),
        [(1080, 1920, 3), (640, 427, 3), (5, 5, 3)],
    )
    found = [[(0, 100, 320, 320), (5, 0, 9, 100)], [(106, 10, 206, 700)], []]
    first, second, third = chain.map_boxes(frames, found, to="source")
    assert_near(first, np.array([(0, 0, 960, 540), (15, 0, 27, 0)]), 1e-9)
    assert_near(second, np.array([(0, 10, 100, 640)]), 1e-9)
    assert third.shape == (0, 4)


def test_masks_keep_their_numbers_and_follow_a_cutmix(device):
    masks = np.repeat([300, 400], 4).reshape(2, 2, 2, 1).astype(np.uint16)
    chain = Pipeline("invert cutmix box=0,0,1,2 normalize pad right=1 fill=5")
    got = device.get(chain.map_masks(device.put(masks), fill=999, seed=0))
    assert got.dtype == np.uint16
    assert_same(got[:, 0, :, 0], [[400, 300, 999], [300, 400, 999]])


@pytest.mark.parametrize(
    ("text", "keywords", "message"),
    [
        ("random_flip", {}, "give the seed"),
        ("flip probability=0.5", {}, "give the seed"),
        ("rotate angle=uniform:0,9", {}, "give the seed"),
        ("ricap", {"seed": 0}, "cannot follow ricap"),
        ("flip", {"to": "input"}, "output or source"),
    ],
)
def test_refusals(text, keywords, message):
    with pytest.raises(ValueError, match=message):
        Pipeline(text).map_points(SHAPE, [(1, 2)], **keywords)


def test_labels_must_fit_their_images():
    with pytest.raises(ValueError, match="labels for 1 image"):
        Pipeline("flip").map_points((2, 5, 5, 3), [(1, 2)])
    with pytest.raises(ValueError, match=r"must be \(K, 4\)"):
        Pipeline("flip").map_boxes(SHAPE, [(1, 2)])
    with pytest.raises(ValueError, match="fisheye is not affine"):
        Pipeline("fisheye").source_transform(SHAPE)
