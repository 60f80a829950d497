"""The codecs, judged through the command by Pillow and OpenCV."""

import io
from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps

ORIENTATION = 0x0112


@pytest.mark.parametrize(
    "options",
    [
        {"subsampling": "4:4:4"},
        {"subsampling": "4:2:2"},
        {"subsampling": "4:2:0"},
        {"progressive": True},
        {"keep_rgb": True},
        {"restart_marker_blocks": 2},
        {"mode": "L"},
    ],
    ids=str,
)
def test_jpeg_pixels_are_pillows(cli, picture, options):
    expected = picture("a.jpg", 131, 77, **options)
    assert_array_equal(cli.decode("a.jpg"), expected, strict=True)


def test_cmyk_inks(cli):
    inks = np.array([[[0, 0, 0, 0], [255, 0, 0, 0], [0, 0, 0, 255]]], np.uint8)
    blocks = inks.repeat(8, axis=0).repeat(8, axis=1)
    Image.frombytes("CMYK", (24, 8), blocks.tobytes()).save("a.jpg", quality=100)
    assert cli.decode("a.jpg")[0, ::8].tolist() == [[255, 255, 255], [0, 255, 255], [0, 0, 0]]


@pytest.mark.parametrize("transform", [0, 2], ids=["cmyk", "ycck"])
def test_four_channel_jpeg_is_pillows(cli, picture, transform):
    picture("a.jpg", mode="CMYK")
    data = bytearray(Path("a.jpg").read_bytes())
    data[data.index(b"Adobe") + 11] = transform
    Path("a.jpg").write_bytes(data)
    assert_array_equal(cli.decode("a.jpg"), Image.open("a.jpg").convert("RGB"))


@pytest.mark.parametrize("orientation", range(10))
@pytest.mark.parametrize(
    ("name", "mode", "endian"),
    [("a.jpg", "RGB", ">"), ("a.png", "LA", "<"), ("a.webp", "RGB", "<")],
)
def test_exif_orientation(cli, picture, needs, name, mode, endian, orientation):
    needs(name)
    exif = Image.Exif()
    exif.endian = endian
    exif.update({0x010F: "A maker", ORIENTATION: orientation})
    picture(name, 70, 45, mode, exif=exif)
    assert_array_equal(cli.decode(name), ImageOps.exif_transpose(Image.open(name)))


def test_public_photos_come_out_upright(cli, public_files):
    photos = sorted((public_files / "exif").glob("*.jpg"))
    assert len(photos) == 8
    for photo in photos:
        pixels = cli.decode(photo)
        assert pixels.shape == (1800, 1200, 3)
        assert np.array_equal(pixels, ImageOps.exif_transpose(Image.open(photo))), photo.name


def as_rgba(pixels):
    colour = pixels[..., :3] if pixels.shape[2] > 2 else pixels[..., :1].repeat(3, axis=2)
    opaque = np.full_like(pixels[..., :1], np.iinfo(pixels.dtype).max)
    return np.dstack([colour, pixels[..., -1:] if pixels.shape[2] % 2 == 0 else opaque])


def read_with_opencv(path):
    """Unlike Pillow, it keeps 16 bits in colour files."""
    pixels = as_rgba(np.atleast_3d(cv2.imread(str(path), cv2.IMREAD_UNCHANGED)))
    return pixels[..., [2, 1, 0, 3]]


def test_pngsuite(cli, public_files):
    files = sorted((public_files / "pngsuite").glob("*.png"))
    assert len(files) > 150
    cli("run --device cpu -o out -i", public_files / "pngsuite")
    for path in files:
        expected = read_with_opencv(path)
        # OpenCV ignores the transparent level of a grey file; in these two it is white.
        if path.name in ["tbbn0g04.png", "tbwn0g16.png"]:
            expected[expected[..., 0] == np.iinfo(expected.dtype).max, 3] = 0
        assert_array_equal(as_rgba(cli.decode(path)), expected, path.name, strict=True)
        assert_array_equal(read_with_opencv(f"out/{path.name}"), expected, path.name, strict=True)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
def test_png_modes(cli, picture, mode):
    picture("a.png", mode="RGBA")
    Image.open("a.png").convert(mode).save("a.png")
    expected = Image.open("a.png").convert("RGBA")
    assert_array_equal(as_rgba(cli.decode("a.png")), expected)


@pytest.mark.parametrize("source", ["a.png", "a.ppm"])
@pytest.mark.parametrize("output", ["b.png", "b.ppm"])
def test_16_bits_are_kept(cli, source, output):
    pixels = np.random.default_rng(2).integers(0, 65536, (9, 11, 3), np.uint16)
    cv2.imwrite(source, pixels)
    cli("run -i", source, "-o", output)
    assert_array_equal(cv2.imread(output, cv2.IMREAD_UNCHANGED), pixels, strict=True)


def test_16_bits_are_scaled_not_clipped(cli):
    cv2.imwrite("a.png", np.array([[0, 257, 32896, 65535]], np.uint16))
    cli("run -i a.png -o b.png --dtype u8")
    assert cli.decode("b.png").ravel().tolist() == [0, 1, 128, 255]


@pytest.mark.parametrize(
    ("option", "quality", "subsampling"), [("", 95, "4:4:4"), ("--quality 40", 40, "4:2:0")]
)
def test_jpeg_output_is_pillows(cli, picture, option, quality, subsampling):
    pixels = picture("a.png", 100, 60)
    cli("run -i a.png -o b.jpg", option)
    expected = io.BytesIO()
    Image.fromarray(pixels).save(expected, "JPEG", quality=quality, subsampling=subsampling)
    assert_array_equal(Image.open("b.jpg"), Image.open(expected))


def test_a_jpeg_that_lost_its_middle_is_not_painted_grey(cli, picture):
    picture("a.jpg", 200, 200)
    data = Path("a.jpg").read_bytes()
    Path("a.jpg").write_bytes(data[: len(data) // 2] + data[-2:])
    assert "a.jpg: cannot decode JPEG" in cli.refuses("run -i a.jpg -o b.png", status=1)


def test_harmless_padding_in_a_jpeg_is_accepted_silently(cli, picture):
    expected = picture("a.jpg")
    data = Path("a.jpg").read_bytes()
    Path("a.jpg").write_bytes(data.replace(b"\xff\xdb", b"junk\xff\xdb", 1) + b"a trailer")
    assert_array_equal(cli.decode("a.jpg"), expected)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.ppm", "a.bmp", "a.webp", "a.tif"])
def test_the_pixel_limit(cli, picture, needs, name):
    needs(name)
    picture(name, 10, 10)
    message = cli.refuses("run -o t.npy --max-pixels 99 -i", name, status=1)
    assert f"{name}: 10x10 is over the limit of 99 pixels" in message
    cli("run -o t.npy --max-pixels 100 -i", name)
