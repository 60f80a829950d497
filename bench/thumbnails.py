"""The command beside other programs, on a folder of photos to JPEG files of 224x224."""

from __future__ import annotations

import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from . import machine, native, photos, race
from .results import OURS, Race

_SIZES = [(1600, 1200), (1920, 1080), (1024, 768), (1200, 1600), (1280, 720), (2048, 1365)]
_QUALITY, _GRAIN = 90, 2.0
_COUNT = 1000
_MOST_MEAN_ERROR = 8  # levels; a reduced scale, another grid and JPEG itself all add to it

# Each draft leaves twice the result's size, as vipsthumbnail always does.
_PILLOW = """import multiprocessing, pathlib, sys
from PIL import Image
out, draft, cores, *paths = sys.argv[1:]
def one(path):
    with Image.open(path) as image:
        if draft:
            image.draft("RGB", (448, 448))
        small = image.resize((224, 224), Image.LANCZOS)
    small.save(pathlib.Path(out, pathlib.Path(path).name), quality=90, subsampling=0)
with multiprocessing.get_context("fork").Pool(int(cores)) as pool:
    pool.map(one, paths, 8)
"""
# A process for each core is quicker than these programs' own threads.
_ONE_THREAD = {"VIPS_CONCURRENCY": "1", "MAGICK_THREAD_LIMIT": "1"}


def _contenders(folder: Path, paths: list[Path], out: Path) -> dict[str, list[list[str | Path]]]:
    """The commands that each runs side by side."""
    cores = machine.cores()
    shares = [paths[core::cores] for core in range(cores)]
    ours: list[str | Path] = [native.build_folder() / "bin/pixfuse", "run", "--device", "cpu"]
    ours += ["--quality", "90", "-i", folder, "-o", out]
    chain = ["resize", "width=224", "height=224", "filter=lanczos"]
    vips = ["vipsthumbnail", "--size", "224x224!", "-o", f"{out}/%s.jpg[Q=90,strip]"]
    magick = ["-path", str(out), "-filter", "Lanczos", "-resize", "224x224!", "-quality", "90"]
    magick += ["-sampling-factor", "1x1"]
    hint = ["-define", "jpeg:size=448x448"]
    pillow = [sys.executable, "-c", _PILLOW, str(out)]
    return {
        OURS: [[*ours, *chain]],
        "ImageMagick": [["mogrify", *magick, *share] for share in shares],
        "Pillow pool": [[*pillow, "", str(cores), *paths]],
        f"{OURS}, draft": [[*ours, "--draft", *chain]],
        "vipsthumbnail, draft": [[*vips, *share] for share in shares],
        "ImageMagick, draft": [["mogrify", *hint, *magick, *share] for share in shares],
        "Pillow pool, draft": [[*pillow, "draft", str(cores), *paths]],
    }


def _check_and_clear(paths: list[Path], out: Path) -> None:
    try:
        made = {path.stem: path for path in out.rglob("*.*")}
        if len(made) != len(paths):
            raise ValueError(f"{len(made)} of {len(paths)} files were written")
        for path in (paths[0], paths[len(paths) // 2], paths[-1]):
            want = np.asarray(Image.open(path).resize((224, 224), Image.LANCZOS), float)
            error = np.abs(np.asarray(Image.open(made[path.stem])) - want).mean()
            if error > _MOST_MEAN_ERROR:
                raise ValueError(f"{path.name} is {error:.1f} levels off on average")
    finally:
        shutil.rmtree(out)


def _job(commands: list[list[str | Path]], paths: list[Path], out: Path) -> Callable[[], None]:
    out.mkdir(exist_ok=True)
    running = [
        subprocess.Popen(command, env=os.environ | _ONE_THREAD, stdout=subprocess.DEVNULL)
        for command in commands
    ]
    statuses = [process.wait() for process in running]
    if any(statuses):
        shutil.rmtree(out)
        raise RuntimeError(f"it ended with the statuses {statuses}")
    return functools.partial(_check_and_clear, paths, out)


def _version(*command: str) -> str:
    if not shutil.which(command[0]):
        return "absent"
    found = re.search(r"\d+\.\d+\.\d+", subprocess.check_output(command, text=True))
    return found[0] if found else "unknown"


def run(options: Namespace) -> Race:
    with tempfile.TemporaryDirectory() as scratch:
        folder, out = options.photos or Path(scratch, "photos"), Path(scratch, "out")
        if not options.photos:
            photos.make(folder, options.images or _COUNT, _SIZES, _QUALITY, _GRAIN)
        paths = sorted(folder.rglob("*.jpg"))
        jobs: dict[str, race.Job] = {
            name: functools.partial(_job, commands, paths, out)
            for name, commands in _contenders(folder, paths, out).items()
        }
        timings = race.run(jobs, len(paths), options.repeats, warm_up=False)
        work = photos.describe(paths)
    facts = machine.describe("cpu", with_peers=False) | {
        "Pillow": Image.__version__,
        "libvips": _version("vips", "--version"),
        "ImageMagick": _version("mogrify", "-version"),
    }
    return Race(
        kind="command", command=options.command, machine=facts, work=work, target=1, timings=timings
    )
