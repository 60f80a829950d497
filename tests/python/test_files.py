"""`read` and `write`. The codecs' own tests are in tests/c and tests/cli."""

import gc
import io
import pickle

import numpy as np
import pytest
from PIL import Image, ImageCms

import pixfuse
from harness import assert_same, noise


def by_pillow(path):
    with Image.open(path) as image:
        return np.asarray(image)


@pytest.mark.parametrize("extension", ["jpg", "png", "ppm", "bmp", "webp", "tif"])
def test_pillows_files_and_ours(rng, tmp_path, extension):
    image, path = noise(rng, (23, 37, 3)), tmp_path / f"crème brûlée.{extension.upper()}"
    Image.fromarray(image).save(path)
    for source in (path, str(path), path.read_bytes(), memoryview(path.read_bytes())):
        assert_same(pixfuse.read(source), by_pillow(path))
    assert_same(pixfuse.read(path, region=(5, 3, 20, 11)), by_pillow(path)[3:14, 5:25])
    pixfuse.write(path, image, quality=100)
    assert np.abs(by_pillow(path).astype(int) - image).max() <= (4 if extension == "jpg" else 0)


def test_the_pixels_outlive_the_call_and_can_be_changed(rng, tmp_path):
    image = noise(rng, (300, 400))
    pixfuse.write(tmp_path / "a.png", image)
    row = pixfuse.read(tmp_path / "a.png")[7]
    gc.collect()
    pixfuse.read(tmp_path / "a.png")[:] = 0
    row += 1
    assert_same(row, image[7] + 1)


def test_sixteen_bits_are_kept_or_scaled(tmp_path):
    deep, path = np.array([[0, 257, 32896, 65535]], np.uint16), tmp_path / "a.png"
    pixfuse.write(path, deep)
    assert pixfuse.read(path).dtype == np.uint16
    assert_same(pixfuse.read(path), deep)
    assert pixfuse.read(path, dtype=np.uint8).tolist() == [[0, 1, 128, 255]]
    assert_same(pixfuse.read(path, channels=3), np.dstack([deep] * 3))
    with pytest.raises(ValueError, match="u16"):
        pixfuse.write(tmp_path / "a.bmp", deep)
    pixfuse.write(tmp_path / "a.bmp", deep, dtype="u8")
    assert pixfuse.read(tmp_path / "a.bmp", channels=1).tolist() == [[0, 1, 128, 255]]


def test_orientation_and_the_header(tmp_path):
    exif, path = Image.Exif(), tmp_path / "named.JPEG"
    exif[0x0112] = 6
    Image.frombytes("L", (3, 2), bytes([1, 2, 3, 4, 5, 6])).save(path, "PNG", exif=exif)
    assert pixfuse.read(path).tolist() == [[4, 1], [5, 2], [6, 3]]
    assert pixfuse.read(path, upright=False).tolist() == [[1, 2, 3], [4, 5, 6]]
    info = pixfuse.read_info(path)
    assert info == pixfuse.FileInfo("png", 2, 3, 1, "u8", orientation=6, count=1)
    assert pickle.loads(pickle.dumps(info)) == info


def test_a_reduced_scale_is_pillows_draft(rng):
    file = io.BytesIO()
    Image.fromarray(noise(rng, (64, 96, 3))).save(file, "JPEG")
    with Image.open(file) as image:
        image.draft("RGB", (24, 16))
        assert_same(pixfuse.read(file.getvalue(), max_shrink=5), np.asarray(image))


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("max_shrink", [1, 2])
def test_an_invalid_code_is_refused_anywhere_in_a_jpeg(rng, channels, max_shrink):
    file = io.BytesIO()
    Image.fromarray(noise(rng, (160, 160, channels)).squeeze()).save(file, "JPEG", quality=90)
    whole, ones = file.getvalue(), b"\xff\x00" * 8  # no Huffman code is all ones
    for at in range(whole.index(b"\xff\xda") + 20, len(whole) - 100, 199):
        with pytest.raises(OSError, match="cannot decode JPEG"):
            pixfuse.read(whole[:at] + ones + whole[at + len(ones) :], max_shrink=max_shrink)


@pytest.mark.parametrize("extension", ["jpg", "png", "webp", "tif"])
def test_a_profile_can_be_carried_over(rng, tmp_path, extension):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    image, path = noise(rng, (8, 8, 3)), tmp_path / f"a.{extension}"
    pixfuse.write(path, image)
    assert pixfuse.read_profile(path) is None
    pixfuse.write(path, image, profile=profile)
    with Image.open(path) as written:
        assert written.info["icc_profile"] == pixfuse.read_profile(path) == profile


def test_any_view_layout_and_order_of_colours_is_written(rng, tmp_path):
    image, path = noise(rng, (9, 12, 3)), tmp_path / "no extension"
    forms = [
        (image[::-1].copy()[::-1], {}),
        (image[..., ::-1], {"color": "bgr"}),
        (image.transpose(2, 0, 1).copy(), {"layout": "chw"}),
        (Image.fromarray(image), {}),
    ]
    for form, keywords in forms:
        pixfuse.write(path, form, format="png", **keywords)
        assert_same(by_pillow(path), image)


def test_a_batch_in_a_npy_file(rng, tmp_path):
    batch, path = noise(rng, (2, 5, 6, 3), "f32"), tmp_path / "a.npy"
    pixfuse.write(path, batch.transpose(0, 3, 1, 2), layout="chw")
    assert_same(np.load(path), batch.transpose(0, 3, 1, 2))
    pixfuse.write(path, batch)
    assert pixfuse.read_info(path).count == 2
    assert_same(pixfuse.read(path, index=1), batch[1])


def test_tensors_are_written_from_host_memory_only(device, rng, tmp_path):
    image = noise(rng, (9, 12, 3))
    if device.name == "cuda":
        with pytest.raises(ValueError, match="on a GPU"):
            pixfuse.write(tmp_path / "a.png", device.put(image))
    pixfuse.write(tmp_path / "a.png", pytest.importorskip("torch").from_numpy(image))
    assert_same(pixfuse.read(tmp_path / "a.png"), image)


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (FileNotFoundError, "gone.png", lambda: pixfuse.read("gone.png")),
        (IsADirectoryError, "directory", lambda: pixfuse.read(".")),
        (OSError, "cut.png", lambda: pixfuse.read("cut.png")),
        (OSError, "text.png", lambda: pixfuse.read("text.png")),
        (OSError, "limit of 99 pixels", lambda: pixfuse.read("a.png", max_pixels=99)),
        (OSError, "empty", lambda: pixfuse.read(b"")),
        (ValueError, "leaves the 20x20", lambda: pixfuse.read("a.png", region=(9, 9, 20, 2))),
        (ValueError, "not empty", lambda: pixfuse.read("a.png", region=(0, 0, 0, 0))),
        (ValueError, "channels", lambda: pixfuse.read("a.png", channels=5)),
        (ValueError, "null", lambda: pixfuse.read("a.png\0.jpg")),
        (TypeError, "int", lambda: pixfuse.read(3)),
        (ValueError, "format", lambda: pixfuse.write("b", pixfuse.read("a.png"), format="gif")),
        (ValueError, "b.gif", lambda: pixfuse.write("b.gif", pixfuse.read("a.png"))),
        (ValueError, "quality", lambda: pixfuse.write("b.jpg", pixfuse.read("a.png"), quality=0)),
        (OSError, "gone/b.png", lambda: pixfuse.write("gone/b.png", pixfuse.read("a.png"))),
    ],
)
def test_mistakes(rng, tmp_path, monkeypatch, error, words, call):
    monkeypatch.chdir(tmp_path)
    pixfuse.write("a.png", noise(rng, (20, 20, 3)))
    (tmp_path / "cut.png").write_bytes((tmp_path / "a.png").read_bytes()[:300])
    (tmp_path / "text.png").write_text("no picture")
    with pytest.raises(error, match=words):
        call()
    assert len(list(tmp_path.iterdir())) == 3


def test_finding_pictures(tmp_path):
    pictures = ["B.JPG", "a b.png", "x.jpg/é.webp", "x.jpg/y/1.tiff", "z/1.bmp"]
    for name in [*pictures, ".DS_Store", "._a.jpg", "notes.txt", ".hidden/a.jpg", "a.npy"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "z/circle").symlink_to(tmp_path)
    (tmp_path / "zz").symlink_to(tmp_path / "z")
    want = [str(tmp_path / name) for name in [*pictures, "zz/1.bmp"]]
    assert pixfuse.find_pictures(tmp_path) == want
