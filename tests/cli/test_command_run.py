"""pixfuse run: right pixels, on each device."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

MAIN_JOB = "resize width=224 height=224 filter=cubic brightness alpha=1.75 beta=50"


def load(path):
    with Image.open(path) as image:
        return np.atleast_3d(image)


def exact_cubic_resize(path):
    """Pillow's float resize, which neither rounds nor clips between its two passes."""
    with Image.open(path) as image:
        bands = [band.convert("F").resize((224, 224), Image.BICUBIC) for band in image.split()]
    return np.dstack(bands).clip(0, 255)


def check_main_job(cli, device, folder):
    cli("run -o out --format png", device, "-i", folder, MAIN_JOB)
    photos = sorted(folder.glob("*.jpg"))
    assert sorted(os.listdir("out")) == [photo.stem + ".png" for photo in photos] != []
    for photo in photos:
        exact = (1.75 * exact_cubic_resize(photo) + 50).clip(0, 255)
        assert_allclose(load(f"out/{photo.stem}.png"), exact, atol=1, rtol=0, err_msg=photo.name)


def test_main_job_on_mixed_jpegs(cli, device, picture):
    picture("in/large.jpg", 1203, 801)
    picture("in/grey.jpg", 300, 411, "L")
    picture("in/progressive.jpg", 640, 480, progressive=True)
    picture("in/small.jpg", 31, 17, subsampling=0)
    check_main_job(cli, device, Path("in"))


def test_main_job_on_photos(cli, device, public_files):
    check_main_job(cli, device, public_files / "photos")


def test_photos_match_pillow_exactly(cli, device, public_files):
    folder = public_files / "photos"
    match = "pillow13" if int(Image.__version__.split(".")[0]) >= 13 else "pillow"
    cli(
        "run -o all.npy -i", folder, device, f"resize width=99 height=77 filter=cubic match={match}"
    )
    photos = sorted(folder.glob("*.jpg"))
    expected = [np.asarray(Image.open(p).resize((99, 77), Image.BICUBIC)) for p in photos]
    assert_array_equal(np.load("all.npy"), np.stack(expected), strict=True)


def test_the_device_is_chosen_and_reported(cli, picture, has_gpu):
    picture("a.png")
    assert ("GPU" if has_gpu else "CPU") in cli("run -i a.png -o out flip").stdout
    assert "CPU" in cli("run -i a.png -o out --device cpu flip").stdout


def test_a_missing_gpu_is_explained(cli, picture, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    picture("a.png")
    assert "GPU" in cli.refuses("run -i a.png -o out --device cuda flip", status=3)


@pytest.mark.parametrize(
    "words",
    [
        ["-i", "a.png", "-o", "b.png", "crop", "x=3", "flip"],
        ["crop", "x=3", "flip", "-i", "a.png", "-o", "b.png"],
        ["-o", "b.png", "--input", "a.png", "crop x=3 flip"],
        ["crop", "--input=a.png", "x=3", "--output=b.png", "flip"],
    ],
)
def test_options_and_chain_come_in_any_order(cli, picture, words):
    pixels = picture("a.png")
    Path("crop").mkdir()  # is not taken for a further input
    cli("run", words)
    assert_array_equal(load("b.png"), pixels[:, :2:-1])


def test_a_tensor_is_in_name_order(cli, device, picture):
    pixels = {path: picture(path) for path in ["y/c.png", "z/a.png", "y/b.ppm", "B.png"]}
    cli("run -i y z/a.png --input B.png -o new/all.npy", device)
    expected = [pixels[path] for path in ["B.png", "z/a.png", "y/b.ppm", "y/c.png"]]
    assert_array_equal(np.load("new/all.npy"), np.stack(expected), strict=True)


@pytest.mark.parametrize("options", ["--layout chw", "convert out_layout=chw"])
def test_a_planar_normalized_tensor(cli, device, picture, options):
    pixels = np.stack([picture(f"in/{i}.png") for i in range(3)])
    cli("run -i in -o t.npy", device, "normalize mean=0.4,0.5,0.6 std=0.25", options)
    expected = ((pixels / 255 - [0.4, 0.5, 0.6]) / 0.25).transpose(0, 3, 1, 2)
    assert_allclose(np.load("t.npy"), expected.astype(np.float32), atol=1e-5, strict=True)


@pytest.mark.parametrize(
    ("name", "dtype", "white"),
    [("i8", "i1", 127), ("u16", "u2", 65535), ("i16", "i2", 32767), ("f16", "f2", 1)],
)
def test_dtype_takes_white_to_white(cli, name, dtype, white):
    Image.fromarray(np.array([[0, 255]], np.uint8)).save("a.png")
    cli("run -i a.png -o t.npy --dtype", name)
    assert_array_equal(np.load("t.npy"), np.array([[[[0], [white]]]], dtype), strict=True)


def test_each_follows_names_across_batches_kinds_and_damage(cli, device, picture):
    count = 300
    pixels = [picture(f"in/{i:03}.png", 5, 4, "L" if i % 50 == 7 else "RGB") for i in range(count)]
    Path("in/002.png").write_bytes(b"")
    Path("in/005.png").write_bytes(Path("in/005.png").read_bytes()[:-20])
    Path("in/000.txt").write_text("no image, so it takes no value")
    boxes = "/".join(f"{i % 3},1,2,{1 + i % 2}" for i in range(count))
    offsets = "/".join(str(i - 150) for i in range(count))
    cli(f"run -i in -o out {device} crop box=each:{boxes} brightness beta=each:{offsets}", status=1)
    for i in set(range(count)) - {2, 5}:
        region = pixels[i][1 : 2 + i % 2, i % 3 : i % 3 + 2].astype(int)
        assert_array_equal(load(f"out/{i:03}.png"), (region + i - 150).clip(0, 255))


def test_blend_reads_one_file_for_all(cli, device, picture):
    pixels = np.stack([picture(f"in/{i}.png") for i in range(3)])
    other = picture("the other.png")
    cli("run -i in -o t.npy", device, "blend alpha=0.25", ["other=the other.png"])
    assert_allclose(np.load("t.npy"), 0.25 * pixels + 0.75 * other, atol=0.5, rtol=0)


def test_strict_rounds_after_each_operation(cli, device, picture):
    pixels = picture("a.png")
    chain = "brightness alpha=0.125 beta=0.01 brightness alpha=8"
    cli("run -i a.png -o fused.png", device, chain)
    cli("run -i a.png -o strict.png --strict", device, chain)
    assert_array_equal(load("fused.png"), pixels)
    assert_array_equal(load("strict.png"), (np.rint(pixels / 8 + 0.01) * 8).clip(0, 255))


def test_alpha_is_treated_as_alpha(cli, device):
    Image.fromarray(np.array([[[255, 0, 0, 255], [0, 255, 0, 0]]], np.uint8)).save("a.png")
    cli("run -i a.png -o b.png", device, "resize width=1 height=1")
    assert load("b.png").ravel().tolist() == [255, 0, 0, 128]


def test_a_mixed_folder_becomes_one_tensor_by_the_cures_given(cli, device, picture):
    colour, grey = picture("in/a.png", 8, 8, "RGBA"), picture("in/b.png", 8, 8, "L")
    Image.fromarray(np.full((4, 4), 32896, np.uint16)).save("in/c.png")
    run = f"run -i in -o t.npy {device}"
    assert "--channels 3" in cli.refuses(run)
    assert "resize width=W height=H" in cli.refuses(run, "--channels 3")
    chain = "--channels 3 resize width=8 height=8"
    assert "--dtype u8" in cli.refuses(run, chain)
    cli(run, chain, "--dtype u8")
    expected = [colour[..., :3], grey.repeat(3, axis=2), np.full((8, 8, 3), 128)]
    assert_array_equal(np.load("t.npy"), expected)


def test_outputs_keep_their_names_and_formats(cli, picture):
    formats = {"a.JPEG": "JPEG", "a.png": "PNG", "b.c.pgm": "PPM", "é ü.jpg": "JPEG"}
    for name, kind in formats.items():
        picture(f"in/{name}", mode="L", format=kind)
    picture("in/misnamed.jpg", format="PNG")
    picture("in/bare", format="JPEG")
    cli("run -i in/ -o out/deep/ flip")
    written = {path.name: Image.open(path).format for path in Path("out/deep").iterdir()}
    assert written == formats | {"misnamed.png": "PNG", "bare.jpg": "JPEG"}


def test_alpha_is_lost_only_on_request(cli, picture):
    pixels = picture("a.png", mode="RGBA")
    cli("run -i a.png -o out --format pnm")
    assert_array_equal(load("out/a.pnm"), pixels[..., :3])
    picture("b.jpg")
    cli("run -i b.jpg -o out convert_color to=rgba")
    assert Image.open("out/b.png").mode == "RGBA"


def test_swapped_channels_are_written_swapped(cli, picture):
    pixels = picture("a.png")
    cli("run -i a.png -o b.png convert_color to=bgr")
    assert_array_equal(load("b.png"), pixels[..., ::-1])


def test_what_is_no_image_is_passed_over(cli, picture):
    picture("in/a.png")
    picture("in/.hidden/b.png")
    for name in ["notes.txt", ".DS_Store", "._a.png", "labels.npy"]:
        Path("in", name).write_text("something else")
    os.mkfifo("in/pipe.png")
    assert "passed over 3 " in cli("run -i in -o out flip").stdout
    assert os.listdir("out") == ["a.png"]


def test_damaged_files_are_named_and_the_rest_processed(cli, picture):
    good = [picture(name, 64, 64) for name in ["in/a.jpg", "in/z.png"]]
    Path("in/cut.jpg").write_bytes(Path("in/a.jpg").read_bytes()[:-300])
    Path("in/empty.png").touch()
    Path("in/gone.jpg").symlink_to("nowhere")
    picture("in/web.gif")
    message = cli("run -i in -o t.npy", status=1).stderr
    for words in [
        "in/cut.jpg: the file is truncated",
        "in/empty.png: the file is empty",
        "in/gone.jpg: cannot open",
        "in/web.gif: GIF",
        "4 of 6 images failed",
    ]:
        assert words in message
    assert_array_equal(np.load("t.npy"), good)
    assert Path("t.npy.txt").read_text() == "in/a.jpg\nin/z.png\n"


@pytest.mark.parametrize("output", ["b.png", "b.jpg", "b.pnm", "b.npy", "b.bmp", "b.tif", "b.webp"])
def test_a_write_that_fails_leaves_the_old_file(cli, picture, output, needs):
    needs(output)

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    picture("a.png", 300, 300)
    Path(output).write_text("old")
    before = cli.contents()
    result = cli("run --device cpu -i a.png -o", output, status=1, preexec_fn=limit_file_size)
    assert f"{output}: cannot write: File too large" in result.stderr
    assert cli.contents() == before


def test_memory_does_not_grow_with_the_folder(cli):
    """The folder decodes to 1200 MB."""
    Path("in").mkdir()
    Image.new("RGB", (2000, 2000), "teal").save("in/first.jpg")
    for i in range(99):
        Path(f"in/{i}.jpg").symlink_to("first.jpg")
    # A child's peak starts from its parent's size, so a small process stands between the two.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    run = "run --device cpu --threads 2 -i in -o t.npy crop width=8 height=8"
    output = subprocess.check_output([sys.executable, "-c", measure, cli.program, *run.split()])
    assert int(output.split()[-1]) < 700 * 1024
    assert np.load("t.npy").shape == (100, 8, 8, 3)
