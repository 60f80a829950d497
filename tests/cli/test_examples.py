"""Most examples check their own results. The others' are checked here."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

EXAMPLES = sorted(path.stem for path in Path(__file__).parents[2].glob("examples/*.c*"))


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name != "video_filter"])
def test_example(build, has_gpu, name):
    output = subprocess.check_output([build / "examples" / name], text=True)
    assert output.splitlines()[-1] == f"0 wrong samples on the {'GPU' if has_gpu else 'CPU'}"


def test_the_video_filter(build):
    def frames(width, height, *levels):
        chroma = [128] * 2 * ((width + 1) // 2) * ((height + 1) // 2)
        return b"".join(bytes([level] * width * height + chroma) for level in levels)

    def run(video):
        command = [build / "examples/video_filter", "33", "20", "resize width=15 height=9 invert"]
        return subprocess.run(command, input=video, capture_output=True)

    result = run(frames(33, 20, 16, 235, 100))
    assert (result.returncode, result.stdout) == (0, frames(15, 9, 235, 16, 151))
    cut_short = run(frames(33, 20, 16)[:-1])
    assert (cut_short.returncode, cut_short.stdout) == (1, b"")
    assert b"999 of 1000 bytes" in cut_short.stderr


def test_the_training_script_learns_and_resumes(root, tmp_path):
    pytest.importorskip("torch")
    for index in range(64):
        name = ("red", "blue")[index % 2]
        (tmp_path / name).mkdir(exist_ok=True)
        Image.new("RGB", (30 + index, 40), name).save(tmp_path / name / f"{index}.jpg")
    command = [sys.executable, root / "examples/train.py", tmp_path, "--size", "16"]
    command += ["--checkpoint", tmp_path / "model.pt", "--epochs"]
    subprocess.run([*command, "5"], check=True)
    last = subprocess.check_output([*command, "6"], text=True)
    assert last == "epoch 6: 100% of the pictures are right\n"


def test_the_contact_sheet_shows_before_and_after(build, cli):
    Path("scenes").mkdir()
    subprocess.run([build / "examples/draw_scenes", "scenes"], check=True)
    Image.new("L", (50, 50), 100).save("scenes/a.png")
    cli("run -i scenes -o out resize width=224 height=224 brightness alpha=1.75 beta=50")
    subprocess.run([build / "examples/contact_sheet", "scenes", "out", "sheet.png"], check=True)

    sheet = np.asarray(Image.open("sheet.png"))
    assert sheet.shape[0] // 224 == 3  # five pairs, two in a row
    assert (sheet[24:248, 24:248] == 100).all()
    assert (sheet[24:248, 254:478] == 225).all()
