"""The examples check their own results. The demo's sheet is checked here."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

EXAMPLES = sorted(path.stem for path in Path(__file__).parents[2].glob("examples/*.c"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(build, has_gpu, name):
    output = subprocess.check_output([build / "examples" / name], text=True)
    assert output.splitlines()[-1] == f"0 wrong samples on the {'GPU' if has_gpu else 'CPU'}"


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
