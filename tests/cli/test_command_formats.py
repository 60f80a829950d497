"""BMP, WebP, TIFF, .npy and colour profiles, through the command."""

import struct
from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageCms, ImageOps

RANDOM = np.random.default_rng(3)


def pixels_of(path, mode=None):
    with Image.open(path) as image:
        return np.atleast_3d(image.convert(mode or image.mode))


@pytest.mark.parametrize("name", ["b.bmp", "b.tif", "b.webp"])
@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA"])
def test_what_is_written_is_read_back_by_both(cli, picture, needs, name, mode):
    needs(name)
    picture("a.png", mode=mode)
    cli("run -i a.png --quality 100 -o", name)
    assert_array_equal(pixels_of(name, "RGBA"), pixels_of("a.png", "RGBA"))
    assert_array_equal(cli.decode(name), pixels_of(name))


@pytest.mark.parametrize("name", ["a.bmp", "a.tif", "a.webp"])
def test_a_file_that_is_cut_short_is_named(cli, picture, needs, name):
    needs(name)
    picture(name, 64, 64)
    data = Path(name).read_bytes()
    for size in [19, len(data) // 2, len(data) - 9]:
        Path(name).write_bytes(data[:size])
        assert f"{name}: the file is truncated" in cli.refuses("run -o b.png -i", name, status=1)


@pytest.mark.parametrize(
    ("mode", "read_as"), [("1", "L"), ("L", "L"), ("P", "RGB"), ("RGB", "RGB")]
)
@pytest.mark.parametrize("name", ["a.bmp", "a.tif"])
def test_pillows_modes(cli, picture, needs, name, mode, read_as):
    needs(name)
    picture("a.png")
    Image.open("a.png").convert(mode).save(name)
    assert_array_equal(cli.decode(name), pixels_of(name, read_as), strict=True)


def save_bmp(width, height, bits, pixels, compression=0, after_header=b"", info=None):
    colors = len(after_header) // 4 if bits <= 8 else 0
    info = info or struct.pack("<IiiHHI12xI4x", 40, width, height, 1, bits, compression, colors)
    start = 14 + len(info) + len(after_header)
    head = struct.pack("<2sI4xI", b"BM", start + len(pixels), start)
    Path("a.bmp").write_bytes(head + info + after_header + bytes(pixels))


GREYS = b"".join(bytes([10 * i] * 3 + [0]) for i in range(16))


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ((3, 2, 4, [0x12, 0x30, 0, 0, 0x45, 0x60, 0, 0], 0, GREYS), [40, 50, 60, 10, 20, 30]),
        ((3, -2, 2, [0x6C, 0, 0, 0, 0xE4], 0, GREYS[:16]), [10, 20, 30, 30, 20, 10]),
        (
            (4, 2, 8, [0, 3, 1, 2, 3, 0, 1, 4, 0, 0, 0, 2, 1, 0, 2, 5, 0, 1], 1, GREYS),
            [0, 50, 50, 0, 10, 20, 30, 40],
        ),
        ((6, 1, 4, [3, 0x12, 0, 3, 0x34, 0x50, 0, 1], 2, GREYS), [10, 20, 10, 30, 40, 50]),
        ((2, 1, 16, [0x00, 0x7C, 0x10, 0x00]), [255, 0, 0, 0, 0, 132]),
        (
            (2, 1, 16, [0xE0, 0x07, 0x00, 0xF8], 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F)),
            [0, 255, 0, 255, 0, 0],
        ),
        ((1, 1, 32, [1, 2, 3, 0]), [3, 2, 1]),
        (
            (1, 1, 32, [1, 2, 3, 4], 6, struct.pack("<4I", 0xFF, 0xFF00, 0xFF0000, 0xFF000000)),
            [1, 2, 3, 4],
        ),
        (
            (
                2,
                1,
                1,
                [0x40, 0, 0, 0],
                0,
                bytes([1, 2, 3, 4, 5, 6]),
                struct.pack("<I4H", 12, 2, 1, 1, 1),
            ),
            [3, 2, 1, 6, 5, 4],
        ),
    ],
    ids=["4-bit", "top-down", "runs-of-8", "runs-of-4", "555", "565", "32-bit", "alpha", "os2"],
)
def test_kinds_of_bmp(cli, args, expected):
    save_bmp(*args)
    assert cli.decode("a.bmp").ravel().tolist() == expected


def test_a_text_that_begins_like_a_bmp_is_passed_over(cli, picture):
    picture("in/a.png")
    Path("in/cars").write_text("BMW and others, each with a number")
    assert "passed over 1 " in cli("run -i in -o out").stdout


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
@pytest.mark.parametrize("options", [{}, {"lossless": True}, {"save_all": True}], ids=str)
def test_webp_pixels_are_pillows(cli, picture, needs, mode, options):
    needs("a.webp")
    expected = picture("a.webp", 65, 33, mode, append_images=[Image.new(mode, (65, 33))], **options)
    assert_array_equal(cli.decode("a.webp")[..., : len(mode)], expected[..., : len(mode)])


@pytest.mark.parametrize(
    ("mode", "compression"),
    [("RGB", "tiff_lzw"), ("RGBA", "packbits"), ("RGB", "jpeg"), ("1", "group4"), ("CMYK", "raw")],
)
def test_tiff_pixels_are_pillows(cli, picture, needs, mode, compression):
    needs("a.tif")
    picture("a.png", 70, 45, "RGBA")
    Image.open("a.png").convert(mode).save("a.tif", compression=compression)
    expected = pixels_of("a.tif", {"1": "L", "CMYK": "RGB"}.get(mode))
    assert np.abs(cli.decode("a.tif").astype(int) - expected).max() <= (mode == "CMYK")


def save_tiff(pixels, planar=False, tile=None, extra=None, **tags):
    """Big-endian and uncompressed."""
    height, width, channels = pixels.shape
    rows, columns = tile or (height, width)
    padded = np.pad(pixels, [(0, -height % rows), (0, -width % columns), (0, 0)])
    blocks = [
        plane[y : y + rows, x : x + columns].astype(pixels.dtype.newbyteorder(">")).tobytes()
        for plane in (np.split(padded, channels, 2) if planar else [padded])
        for y in range(0, height, rows)
        for x in range(0, width, columns)
    ]
    size, count = len(blocks[0]), len(blocks)
    fields = {256: [width], 257: [height], 258: [8 * pixels.itemsize] * channels}
    fields |= {262: [tags.get("photometric", 2 if channels in (3, 4) else 1)], 277: [channels]}
    fields |= {274: [tags.get("orientation", 1)], 284: [1 + planar]}
    fields |= {339: [" uif".index(pixels.dtype.kind)] * channels} | (
        {338: [extra]} if extra else {}
    )
    fields[324 if tile else 273] = [8 + size * i for i in range(count)]
    fields[325 if tile else 279] = [size] * count
    fields |= {322: [columns], 323: [rows]} if tile else {}
    data, entries = b"".join(blocks), b""
    for tag, values in sorted(fields.items()):
        entries += struct.pack(
            ">HHII", tag, 4, len(values), 8 + len(data) if values[1:] else values[0]
        )
        data += struct.pack(f">{len(values)}I", *values)
    directory = struct.pack(">H", len(fields)) + entries + bytes(4)
    Path("a.tif").write_bytes(struct.pack(">2sHI", b"MM", 42, 8 + len(data)) + data + directory)


@pytest.mark.parametrize(("dtype", "channels"), [("u1", 3), ("u2", 3), ("i2", 1), ("f4", 6)])
@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("tile", [None, (16, 32)])
def test_tiff_samples_keep_their_type(cli, needs, dtype, channels, planar, tile):
    needs("a.tif")
    pixels = RANDOM.integers(-999, 65536, (21, 40, channels)).astype(dtype)
    save_tiff(pixels, planar, tile)
    assert_array_equal(cli.decode("a.tif"), pixels, strict=True)


def test_tiffs_inverted_and_premultiplied_samples(cli, needs):
    needs("a.tif")
    save_tiff(np.array([[[0], [1000]]], np.uint16), photometric=0)
    assert cli.decode("a.tif").ravel().tolist() == [65535, 64535]
    save_tiff(np.array([[[51, 20, 0, 51]]], np.uint8), extra=1)
    assert cli.decode("a.tif").ravel().tolist() == [255, 100, 0, 51]


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("photometric", [2, 5], ids=["as-stored", "through-libtiff"])
def test_tiff_orientation(cli, needs, orientation, photometric):
    needs("a.tif")
    pixels = RANDOM.integers(0, 256, (5, 7, 3), np.uint8)
    inks = np.dstack([~pixels, np.zeros((5, 7), np.uint8)])
    save_tiff(
        pixels if photometric == 2 else inks, orientation=orientation, photometric=photometric
    )
    image = Image.fromarray(pixels)
    image.getexif()[0x0112] = orientation
    assert_array_equal(cli.decode("a.tif"), ImageOps.exif_transpose(image))


@pytest.mark.parametrize("dtype", ["u16", "f32"])
def test_tiff_holds_words_and_floats(cli, picture, needs, dtype):
    needs("b.tif")
    picture("a.png")
    cli("run -i a.png -o t.npy --dtype", dtype)
    cli("run -i a.png -o b.tif --dtype", dtype)
    written = cv2.imread("b.tif", cv2.IMREAD_UNCHANGED)[..., ::-1]
    assert_array_equal(written, np.load("t.npy")[0], strict=True)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["u1", "i1", "<u2", ">u2", ">i2", ">f2", "<f4", ">f4", ">f8"])
def test_npy_in_either_order_and_endianness(cli, order, dtype):
    batch = (RANDOM.random((3, 19, 23, 3)) * 120).astype(dtype)
    np.save("a.npy", np.array(batch, order=order))
    cli("run --device cpu -i a.npy -o b.npy")
    expected = batch.astype("f4" if dtype == ">f8" else dtype.lstrip("<>"))
    assert_array_equal(np.load("b.npy"), expected, strict=True)
    assert Path("b.npy.txt").read_text().split() == ["a.npy[0]", "a.npy[1]", "a.npy[2]"]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("shape", "axes"),
    [
        ((5, 6), "hw"),
        ((5, 6, 3), "hwc"),
        ((3, 5, 6), "chw"),
        ((7, 5, 6), "nhw"),
        ((2, 4, 5, 6), "nchw"),
        ((1, 5, 6, 9), "nhwc"),
    ],
)
def test_npy_axes(cli, shape, axes, order):
    array = RANDOM.integers(0, 256, shape, np.uint8)
    np.save("a.npy", np.array(array, order=order))
    cli("run --device cpu -i a.npy -o b.npy")
    missing = "".join(axis for axis in "nhwc" if axis not in axes)
    expected = np.einsum(f"{axes}{missing}->nhwc", array.reshape(shape + (1,) * len(missing)))
    assert_array_equal(np.load("b.npy"), expected, strict=True)


def test_a_batch_of_masks_becomes_numbered_pictures(cli):
    masks = RANDOM.random((11, 5, 6)) < 0.5
    Path("in").mkdir()
    with Path("in/m.npy").open("wb") as file:
        np.lib.format.write_array(file, masks, version=(2, 0))
    np.save("in/labels.npy", np.arange(11))
    assert "passed over 1 " in cli("run -i in -o out --format png").stdout
    for i, mask in enumerate(masks):
        assert_array_equal(pixels_of(f"out/m-{i:02}.png")[..., 0], 255 * mask)


def test_arrays_that_are_no_images_are_refused(cli):
    for array, words in [(np.ones((4, 4), int), "astype"), (np.ones((0, 4), "u1"), "empty")]:
        np.save("a.npy", array)
        assert words in cli.refuses("run -i a.npy -o b.png", status=1)
    np.save("a.npy", np.ones((9, 9), "u1"))
    Path("a.npy").write_bytes(Path("a.npy").read_bytes()[:-1])
    assert "truncated" in cli.refuses("run -i a.npy -o b.png", status=1)


PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.mark.parametrize("name", ["b.jpg", "b.png", "b.webp", "b.tif", "b.bmp"])
def test_a_profile_is_carried(cli, picture, needs, name):
    needs(name)
    picture("a.jpg", icc_profile=PROFILE)
    cli("run -i a.jpg flip -o", name)
    assert name == "b.bmp" or Image.open(name).info["icc_profile"] == PROFILE
    cli("run -o c.png -i", name)
    assert Image.open("c.png").info["icc_profile"] == PROFILE


def test_a_profile_of_other_channels_is_dropped(cli, picture):
    picture("a.jpg", icc_profile=PROFILE)
    cli("run -i a.jpg -o b.jpg --channels 1")
    assert "icc_profile" not in Image.open("b.jpg").info
