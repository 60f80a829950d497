"""pixfuse run on folders as people have them, and runs that are cut short."""

import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image


def files_in(folder):
    return sorted(str(p.relative_to(folder)) for p in Path(folder).rglob("*") if p.is_file())


def test_a_tree_is_mirrored(cli, picture):
    names = ["A.JPG", "cats/a.png", "cats/deep er/é.bmp", "dogs/a.png", "v1.2/b.png"]
    for name in names:
        picture(f"in/{name}")
    Path("in/cats/again").symlink_to("..")
    Path("in/empty").mkdir()
    cli("run -i in -o out flip")
    assert files_in("out") == names
    cli("run -i in -o t.npy")
    assert Path("t.npy.txt").read_text().splitlines() == [f"in/{name}" for name in names]


def test_an_output_folder_inside_the_input_is_not_read(cli, picture):
    picture("in/a.png")
    for _ in range(2):
        cli("run -i in -o in/small resize width=4")
    assert files_in("in") == ["a.png", "small/a.png"]


def test_odd_names_stay_on_one_line_of_the_list(cli, picture):
    picture("in/a\nb\\.png")
    cli("run -i in -o t.npy")
    assert Path("t.npy.txt").read_text() == "in/a\\nb\\\\.png\n"


def test_the_list_does_not_replace_an_input(cli, picture):
    picture("t.npy.txt", format="PNG")
    assert "would replace the input" in cli.refuses("run -i t.npy.txt -o t.npy")


@pytest.mark.parametrize(("channels", "mode"), [(1, "L"), (3, "RGB"), (4, "RGBA")])
def test_channels_make_a_mixed_folder_one_tensor(cli, device, picture, channels, mode):
    picture("in/a.JPEG", mode="RGBA", format="PNG")
    picture("in/b.jpg", mode="L")
    Image.open("in/a.JPEG").convert("RGB").quantize(16).save("in/c.png")
    cli(f"run -i in -o t.npy --channels {channels}", device)
    expected = [np.atleast_3d(Image.open(p).convert(mode)) for p in sorted(Path("in").iterdir())]
    assert_allclose(np.load("t.npy"), expected, atol=1.0 * (channels == 1), rtol=0)


def test_each_file_can_become_an_array(cli, picture):
    pixels = picture("in/x/a.png")
    cli("run -i in -o out --format npy --layout chw")
    assert_array_equal(np.load("out/x/a.npy")[0], pixels.transpose(2, 0, 1))


def test_mixing_sees_the_other_files(cli, device, picture):
    pixels = np.stack([picture(f"in/{i}.png") for i in range(3)])
    cli("run -i in -o t.npy", device, "mixup weight=0.25")
    assert_allclose(np.load("t.npy"), 0.25 * pixels + 0.75 * pixels[[2, 0, 1]], atol=0.5, rtol=0)


def test_threads_change_nothing(cli, device, picture):
    for i in range(40):
        picture(f"in/{i}.png", 20 + 400 * (i % 7 == 0), 30 + i)
    for threads in [1, 7]:
        options = f"-i in -o {threads}.npy --threads {threads} {device}"
        cli(f"run {options} random_resized_crop width=8 height=8")
    assert_array_equal(np.load("1.npy"), np.load("7.npy"))


def test_a_draft_is_pillows(cli, picture):
    picture("a.jpg", 1001, 603)
    cli("run -i a.jpg -o b.png --draft resize width=60 height=60 match=pillow")
    with Image.open("a.jpg") as image:
        image.draft("RGB", (120, 120))
        assert image.size == (251, 151)
        image.save("draft.png")
    cli("run -i draft.png -o c.png resize width=60 height=60 match=pillow")
    assert_array_equal(Image.open("b.png"), Image.open("c.png"))


@pytest.mark.parametrize(
    "chain", ["resize scale=0.05", "crop x=900 resize width=9", "resize width=400", ""]
)
def test_a_draft_is_taken_only_where_it_changes_little(cli, picture, chain):
    picture("a.jpg", 1001, 603)
    cli("run --device cpu -i a.jpg -o b.png --draft", chain)
    cli("run --device cpu -i a.jpg -o c.png", chain)
    assert_array_equal(Image.open("b.png"), Image.open("c.png"))


def test_a_killed_run_leaves_whole_files_and_can_be_resumed(cli, picture):
    pixels = picture("in/0.ppm", 700, 700)
    for i in range(1, 12):
        Path(f"in/{i}.ppm").symlink_to("0.ppm")
    run = "run --device cpu --threads 1 -i in -o out --format png"
    with subprocess.Popen([cli.program, *run.split()]) as process:
        while not Path("out/0.png").exists() and process.poll() is None:
            time.sleep(0.001)
        process.send_signal(signal.SIGKILL)
    left = [name for name in files_in("out") if not name.startswith(".")]
    stamp = Path("out/0.png").stat().st_ino
    assert f"skipped {len(left)} " in cli(run, "--skip-existing").stdout
    assert Path("out/0.png").stat().st_ino == stamp
    for i in range(12):
        assert_array_equal(Image.open(f"out/{i}.png"), pixels)


def test_progress_is_shown_on_a_terminal_and_then_erased(cli, picture):
    picture("in/a.png")
    picture("in/b.png")
    ours, theirs = pty.openpty()
    subprocess.run([cli.program, "run", "-i", "in", "-o", "out"], stderr=theirs, check=True)
    shown = os.read(ours, 1000)
    os.close(ours)
    os.close(theirs)
    assert shown.startswith(b"0 of 2 images")
    assert shown.endswith(b"\r\033[K")
