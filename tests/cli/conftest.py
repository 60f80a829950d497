"""Fixtures for the tests of what the build produces. They need `make` to have run."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]


class Command:
    """Runs the pixfuse command in a folder, and checks its exit status."""

    def __init__(self, program, folder):
        self.program = program
        self.folder = folder

    def __call__(self, *args, status=0, **options):
        """A string is split into words; a path or a one-item list is passed as it is."""
        words = [self.program]
        for arg in args:
            words += (
                arg.split() if isinstance(arg, str) else arg if isinstance(arg, list) else [arg]
            )
        result = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, **options)
        assert result.returncode == status, result.stderr
        # A sanitizer's report ends the program with status 1 too.
        assert all(line.startswith("pixfuse: ") for line in result.stderr.splitlines())
        assert bool(result.stderr) == (status != 0)
        return result

    def refuses(self, *args, status=2):
        """Gives the message, having checked that nothing in the folder changed."""
        before = self.contents()
        message = self(*args, status=status).stderr
        assert self.contents() == before
        return message

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def decode(self, path):
        """The pixels that the command reads from a file, as HWC."""
        self("run --device cpu -o decoded.npy -i", Path(path))
        return np.load(self.folder / "decoded.npy")[0]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    folder = Path(os.environ.get("PIXFUSE_BUILD_DIR", ROOT / "build"))
    assert (folder / "bin/pixfuse").exists(), f"nothing is built in {folder}; run make"
    return folder


@pytest.fixture
def cli(build, tmp_path, monkeypatch):
    """The command. It and the test both work in a new, empty folder."""
    monkeypatch.chdir(tmp_path)
    return Command(build / "bin/pixfuse", tmp_path)


@pytest.fixture(scope="session")
def has_gpu(build):
    info = Command(build / "bin/pixfuse", ROOT)("info").stdout
    found = "device: cuda" in info.splitlines()
    assert found or not os.environ.get("PIXFUSE_REQUIRE_GPU"), info
    return found


@pytest.fixture(scope="session")
def needs(build):
    """Skips the test if the library for a file's format was absent from the build."""
    info = Command(build / "bin/pixfuse", ROOT)("info").stdout

    def check(name):
        for line in info.splitlines():
            if line.startswith(f"{Path(name).suffix[1:]} files: "):
                pytest.skip(line)

    return check


@pytest.fixture(params=["cpu", "cuda"])
def device(request, has_gpu):
    """The option that names each device in turn."""
    if request.param == "cuda" and not has_gpu:
        pytest.skip("no GPU")
    return f"--device {request.param}"


@pytest.fixture(scope="session")
def public_files():
    if not os.environ.get("PIXFUSE_TEST_DATA"):
        pytest.skip("PIXFUSE_TEST_DATA is not set")
    return Path(os.environ["PIXFUSE_TEST_DATA"]).resolve()


@pytest.fixture
def picture():
    """Saves a new picture, with unequal channels, and gives the pixels that Pillow reads back."""
    random = np.random.default_rng(1)

    def save(path, width=37, height=23, mode="RGB", **options):
        bands = [
            Image.fromarray(random.integers(0, 256, (height // 4 + 2, width // 4 + 2), np.uint8))
            for _ in range(Image.getmodebands(mode))
        ]
        smooth = [band.resize((width, height), Image.BICUBIC) for band in bands]
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Image.merge(mode, smooth).save(path, **options)
        with Image.open(path) as saved:
            return np.atleast_3d(saved)

    return save
