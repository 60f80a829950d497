"""The package among its neighbours: pip, Ray and Hugging Face. These download, and take minutes."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pixfuse

pytestmark = pytest.mark.skipif(
    not os.environ.get("PIXFUSE_TEST_ECOSYSTEM"), reason="slow; make test-ecosystem runs it"
)

ROOT = Path(__file__).resolve().parents[2]
SIZES = [(500, 375), (382, 500), (224, 335), (1280, 725), (61, 90)]
MAIN_JOB = "resize width=224 height=224 filter=cubic brightness alpha=1.75 beta=50"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("photos")
    for source in (ROOT / "docs/gallery/sources").glob("*.jpg"):
        for width, height in SIZES:
            with Image.open(source) as photo:
                photo.resize((width, height)).save(root / f"{source.stem}-{width}.jpg")
    return root


@pytest.fixture(scope="module")
def photos(folder):
    return [Image.open(path).convert("RGB") for path in pixfuse.find_pictures(folder)]


@pytest.fixture(params=["cpu", "cuda"])
def prepare(request, folder):
    """Gives a preset's tensor for the folder, from the files on."""
    if request.param == "cuda" and not importlib.import_module("torch").cuda.is_available():
        pytest.skip("there is no PyTorch with CUDA")
    return lambda preset: next(iter(pixfuse.Loader(folder, preset, 99, device=request.param)))[
        0
    ].cpu()


def with_pillow(name):
    """From version 5 on, the class of the plain name resizes with torchvision."""
    transformers = importlib.import_module("transformers")
    return getattr(transformers, f"{name}Pil", None) or getattr(transformers, name)


def test_clip_is_hugging_faces(prepare, photos):
    want = with_pillow("CLIPImageProcessor")()(photos, return_tensors="np")["pixel_values"]
    np.testing.assert_allclose(prepare(pixfuse.presets.clip()), want, rtol=0, atol=1e-5)


def test_resnet_50_gives_the_same_logits(prepare, photos):
    import torch
    import transformers

    name = "microsoft/resnet-50"
    processor = with_pillow("ConvNextImageProcessor").from_pretrained(name)
    theirs = processor(photos, return_tensors="pt")["pixel_values"]
    ours = prepare(pixfuse.presets.imagenet_eval(filter="cubic", round="down"))
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-5)
    model = transformers.AutoModelForImageClassification.from_pretrained(name).eval()
    with torch.inference_mode():
        got, want = (model(images).logits for images in (ours, theirs))
    np.testing.assert_allclose(got, want, rtol=0, atol=1e-4)
    assert torch.equal(got.argmax(1), want.argmax(1))
    assert "cat" in model.config.id2label[int(got[0].argmax())]


def test_ray_gives_the_results_of_one_process(folder, tmp_path, tmp_path_factory):
    train = pixfuse.presets.imagenet_train(32)
    # Keep Ray on this machine. Without a cluster's file at home it would ask the clouds' metadata
    # services where it is running, even with its usage statistics off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    local = {"HOME": str(tmp_path), "RAY_ADDRESS": "local", "RAY_USAGE_STATS_ENABLED": "0"}
    local["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system, this means loopback only
    command = [sys.executable, ROOT / "examples/ray_data.py", folder, tmp_path / "out"]
    command += ["--pipeline", str(train), "--seed", "7", "--batch-size", "4"]
    subprocess.run(command, env=os.environ | local, check=True, timeout=600)

    importlib.import_module("ray.data")  # tells Arrow of its type for tensors
    table = importlib.import_module("pyarrow.parquet").read_table(tmp_path / "out")
    rows = sorted(table.to_pylist(), key=lambda row: row["sample"])
    paths = pixfuse.find_pictures(folder)
    assert [row["path"] for row in rows] == paths
    want = train(list(map(pixfuse.read, paths)), seed=7)
    assert np.array_equal(np.reshape([row["image"] for row in rows], want.shape), want)


USERS_PROGRAM = f"""import importlib.metadata, sys, numpy, pixfuse
assert pixfuse.__file__.startswith(sys.prefix)
installed = {{package.name for package in importlib.metadata.distributions()}}
assert installed - {{"pip", "setuptools"}} == {{"numpy", "pixfuse"}}, installed
((images, _),) = pixfuse.Loader(sys.argv[1], {MAIN_JOB!r}, 99)
numpy.save("from-python.npy", images)"""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_fresh_environment_runs_the_main_job(folder, tmp_path, source):
    """The wheel is made of the working tree. Git gives the last commit."""
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    programs = tmp_path / "venv/bin"

    def run(*command):
        subprocess.run(command, env=environment, cwd=tmp_path, check=True)

    run(sys.executable, "-m", "venv", "venv")
    if source == "wheel":
        run(programs / "pip", "wheel", "-q", "--no-deps", ROOT)
    wanted = next(tmp_path.glob("*-abi3-*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(programs / "pip", "install", "-q", "--no-compile", wanted)

    run(programs / "python", "-c", USERS_PROGRAM, folder)
    job = "--device", "cpu", "-i", folder, *MAIN_JOB.split()
    run(programs / "pixfuse", "run", "-o", "from-command.npy", *job)
    want = pixfuse.Pipeline(MAIN_JOB)(list(map(pixfuse.read, pixfuse.find_pictures(folder))))
    for name in ("from-python.npy", "from-command.npy"):
        assert np.array_equal(np.load(tmp_path / name), want)
