"""Each preset beside its original. Hugging Face's own classes judge in tests/ecosystem."""

import cv2
import numpy as np
import pytest
from PIL import Image

from harness import noise
from pixfuse import presets

# Height and width. The margins of a centre crop are odd and even, and some images are enlarged.
SIZES = [(375, 500), (500, 382), (335, 224), (427, 640), (725, 1280), (90, 61), (256, 256)]
IMAGENET = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
CLIP = [0.48145466, 0.4578275, 0.40821073], [0.26862954, 0.26130258, 0.27577711]


def assert_agree(got, want):
    assert got.dtype == np.float32
    np.testing.assert_allclose(got, np.stack(want), rtol=0, atol=1e-5)


@pytest.fixture
def photos(rng):
    return [noise(rng, (*size, 3)) for size in SIZES]


@pytest.fixture
def vision():
    return pytest.importorskip("torchvision.transforms")


def test_imagenet_eval(device, photos, vision):
    steps = [vision.Resize(256), vision.CenterCrop(224), vision.ToTensor()]
    original = vision.Compose([*steps, vision.Normalize(*IMAGENET)])
    want = [original(Image.fromarray(photo)) for photo in photos]
    assert_agree(device.call(presets.imagenet_eval(), photos), want)


def test_imagenet_train_given_its_draws(device, photos, vision):
    """test_recipes.py compares the draws themselves with torchvision's."""
    train, functional = presets.imagenet_train(), vision.functional
    keys = "y", "x", "crop_height", "crop_width"
    boxes = np.stack([train.drawn(photos, "random_resized_crop", key, seed=3) for key in keys], 1)
    flips = train.drawn(photos, "random_flip", "horizontal", seed=3)
    assert set(flips) == {0, 1}
    want = []
    for photo, box, flip in zip(photos, boxes.astype(int).tolist(), flips, strict=True):
        image = functional.resized_crop(Image.fromarray(photo), *box, [224, 224])
        image = functional.hflip(image) if flip else image
        want.append(functional.normalize(functional.to_tensor(image), *IMAGENET))
    assert_agree(device.call(train, photos, seed=3), want)


def test_clip(device, photos):
    def original(photo):
        size = [int(224 * side / min(photo.shape[:2])) for side in photo.shape[1::-1]]
        left, top = ((side - 224) // 2 for side in size)
        resized = np.asarray(Image.fromarray(photo).resize(size, Image.BICUBIC))
        cropped = resized[top : top + 224, left : left + 224]
        return ((cropped / 255 - CLIP[0]) / CLIP[1]).transpose(2, 0, 1)

    assert_agree(device.call(presets.clip(), photos), list(map(original, photos)))


@pytest.mark.parametrize(("height", "enlarge"), [(640, True), (384, False)])
def test_yolo_on_opencvs_frames(device, photos, height, enlarge):
    def original(frame):
        ratio = min(height / frame.shape[0], 640 / frame.shape[1], np.inf if enlarge else 1)
        across, down = (round(side * ratio) for side in frame.shape[1::-1])
        spare_x, spare_y = 640 - across, height - down
        bars = spare_y // 2, spare_y - spare_y // 2, spare_x // 2, spare_x - spare_x // 2
        resized = cv2.resize(frame, (across, down), interpolation=cv2.INTER_LINEAR)
        boxed = cv2.copyMakeBorder(resized, *bars, cv2.BORDER_CONSTANT, value=(114,) * 3)
        return cv2.dnn.blobFromImage(boxed, 1 / 255, swapRB=True)[0]

    yolo = presets.yolo(height=height, enlarge=enlarge)
    assert_agree(device.call(yolo, photos, color="bgr"), list(map(original, photos)))


@pytest.mark.parametrize("name", ["imagenet_eval", "clip"])
@pytest.mark.parametrize("mode", ["L", "RGBA", "P", "CMYK"])
def test_other_modes_are_as_if_converted_to_rgb_first(rng, name, mode):
    image = Image.fromarray(noise(rng, (50, 70, 4))).convert(mode)
    preset = getattr(presets, name)(32)
    assert np.array_equal(preset(image), preset(image.convert("RGB")))
