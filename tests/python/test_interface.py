"""Pipelines as values, and what is made from the catalogue: signatures, stubs and the guide."""

import copy
import importlib.metadata
import inspect
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import pixfuse
import samples
from harness import IMAGE_KEYS, assert_same, dtype_of, noise
from pixfuse import Pipeline, _signatures, each

ROOT = Path(__file__).parents[2]
COMMON = [
    "layout",
    "out_layout",
    "dtype",
    "color",
    "out",
    "strict",
    "device",
    "stream",
    "seed",
    "sample",
]


def test_text_and_methods_build_the_same_pipeline():
    text = "resize width=224 height=224 filter=cubic brightness alpha=each:1.75/0.1 beta=50,0,-3"
    built = Pipeline().resize(filter="cubic", height=224, width=np.int64(224))
    built = built.brightness(alpha=each([1.75, 0.1]), beta=(50, 0, -3))
    assert str(built) == text
    assert eval(repr(built)) == built == Pipeline(text.replace(" ", "\n  "))
    assert len({built, Pipeline(text), Pipeline(text.replace("0.1", "0.2"))}) == 2
    assert built != text


def test_a_pipeline_never_changes(rng):
    gains, kernel = np.array([1.0, 2, 3]), [[1, 2]]
    first = Pipeline().brightness(alpha=gains).convolve(kernel)
    text = str(first)
    gains[0] = kernel[0][0] = 9
    assert str(first.flip()) == str(first + Pipeline("flip")) == text + " flip"
    assert str(first) == text
    assert copy.deepcopy(first) == first


@pytest.mark.parametrize(
    "name", [name for name in samples.NAMES if not IMAGE_KEYS & samples.sets_of(name)[0].keys()]
)
def test_pickles_give_the_same_pixels(rng, name):
    image = samples.noise_for(rng, name, (samples.HEIGHT, samples.WIDTH, 3), "f32")
    for args in samples.TRIALS[name].sets(samples.Like(rng, image.shape, dtype_of(image))):
        chain = getattr(Pipeline(), name)(**args)
        loaded = pickle.loads(pickle.dumps(chain))
        assert loaded == chain
        assert_same(loaded(image, seed=0), getattr(pixfuse, name)(image, seed=0, **args), chain)


def test_the_first_pickle_format_stays_readable():
    saved = b"\x80\x02cpixfuse\nPipeline\n)\x81K%cX\x04\x00\x00\x00flip\x86b."
    assert pickle.loads(saved % 1) == Pipeline("flip")
    with pytest.raises(ValueError, match="later pixfuse"):
        pickle.loads(saved % 99)
    assert pickle.loads(pickle.dumps(pixfuse.resize)) is pixfuse.resize


def test_second_images_are_referred_to():
    other = np.zeros((2, 2), np.uint8)
    chain = Pipeline().blend(other, alpha=0)
    assert chain == Pipeline().blend(other, alpha=0) != Pipeline().blend(other.copy(), alpha=0)
    other[:] = 7
    assert_same(chain(np.zeros_like(other)), other)
    loaded = pickle.loads(pickle.dumps(chain))
    other[:] = 9
    assert (loaded(other) == 7).all()


def test_a_flat_kernel_is_a_row_in_python_and_a_square_in_text(rng):
    image = noise(rng, (6, 7), "f32")
    assert str(Pipeline().convolve([1, 2, 3, 4])) == "convolve kernel=1,2,3,4 width=4 height=1"
    assert_same(
        Pipeline("convolve kernel=1,2,3,4")(image), pixfuse.convolve(image, [[1, 2], [3, 4]])
    )


def test_naming_only_the_vertical_flip_turns_off_the_horizontal(rng):
    image = noise(rng, (6, 7))
    assert_same(pixfuse.flip(image, vertical=False), image)


def test_explain_counts_the_passes():
    fused = Pipeline("crop box=1,1,9,9 resize width=4 height=4 flip normalize")
    assert re.findall(r"pass \d", fused.explain((10, 10, 3))) == ["pass 1"]
    assert re.findall(r"pass \d", fused.box_blur().explain([(10, 10), (20, 10)])) == [
        "pass 1",
        "pass 2",
    ]


@pytest.mark.parametrize("op", pixfuse.operations(), ids=lambda op: op.name)
def test_signatures_and_docstrings_come_from_the_catalogue(op):
    function, method = getattr(pixfuse, op.name), getattr(Pipeline, op.name)
    names = [param.keyword for param in op.params]
    own = [name for name in names if name not in COMMON]
    assert list(inspect.signature(function).parameters) == ["src", *own, *COMMON]
    assert list(inspect.signature(method).parameters) == ["self", *names]
    for doc in (function.__doc__, method.__doc__):
        assert doc.startswith(op.summary)
        assert all(f" {name}: " in doc for name in names)


def test_sizes_must_be_named():
    with pytest.raises(TypeError, match="positional"):
        pixfuse.letterbox(np.zeros((2, 2), np.uint8), 4, 3)


def test_the_stub_is_current():
    stub = (ROOT / "python/pixfuse/_ops.pyi").read_text()
    assert stub == _signatures.stub(), stub.splitlines()[0]


def test_the_package_has_the_librarys_version():
    assert importlib.metadata.version("pixfuse") == pixfuse.__version__
    assert f"version: {pixfuse.__version__}\n" in pixfuse.info()


def run_snippets(page, on_gpu):
    snippets = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    chosen = [snippet for snippet in snippets if on_gpu or "cuda" not in snippet]
    assert chosen
    names = {}
    for snippet in chosen:
        exec(snippet, names)


@pytest.mark.parametrize("page", ["python.md", "loader.md", "augmentation.md"])
def test_the_guide(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_snippets(page, on_gpu=False)


@pytest.mark.parametrize("page", ["python.md", "loader.md"])
def test_the_guide_on_a_gpu(gpu, page, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    run_snippets(page, on_gpu=True)
