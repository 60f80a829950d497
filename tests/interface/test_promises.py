"""Programs and stored files of any release keep working. record/ and stored/ may only grow."""

import json
import os
import pickle
from pathlib import Path

import numpy as np
import pytest

import pixfuse
from interface_facts import AREAS, recorded
from pixfuse import Pipeline, each, uniform

STORED = Path(__file__).parent / "stored"
BUILD = Path(os.environ.get("PIXFUSE_BUILD_DIR", Path(__file__).parents[2] / "build"))
IMAGE = (np.arange(9 * 12 * 3) % 251).astype(np.uint8).reshape(9, 12, 3)


@pytest.mark.parametrize("area", AREAS)
def test_the_interface_only_grows(area):
    now, promised = set(AREAS[area](BUILD)), recorded(area)
    assert not promised - now, "these were promised, and programs that rely on them would break"
    assert not now - promised, "these are new; run make interface to promise them"


def training_chain():
    chain = Pipeline().random_resized_crop(width=8, height=6, filter="cubic", match="pillow")
    chain = chain.rotate(uniform(-10, 10), probability=0.5).brightness(beta=each([1, 20]))
    return chain.convolve([[0.25, 0.5, 0.25]]).normalize(mean=[0.485, 0.456, 0.406], std=0.25)


def test_stored_text():
    want = Pipeline().crop(box=[(0, 1, 9, 8), (2, 0, 10, 7)]).flip(vertical=True) + training_chain()
    assert Pipeline((STORED / "chain.txt").read_text()) == want


def test_a_stored_seed_draws_the_same():
    chain = Pipeline((STORED / "chain.txt").read_text())
    np.testing.assert_allclose(chain(IMAGE, seed=3), np.load(STORED / "chain.npy"), 0, 1e-5)


def test_stored_pickles():
    assert pickle.loads((STORED / "text.pickle").read_bytes()) == training_chain()
    steps = pickle.loads((STORED / "steps.pickle").read_bytes())
    want = Pipeline("flip").blend(IMAGE[::-1], alpha=each([0.25, 0.5]))
    want = want.add(IMAGE, probability=uniform(0.5, 1))
    assert str(steps) == str(want)
    assert np.array_equal(steps(IMAGE, seed=1), want(IMAGE, seed=1))


def test_a_stored_loader_state_goes_on_with_the_same_files(tmp_path):
    stored = json.loads((STORED / "loader.json").read_text())
    pixfuse.write(tmp_path / "a.pnm", IMAGE)
    loader = pixfuse.Loader([tmp_path / "a.pnm"] * 10, "flip", 4, True, 7, framework="numpy")
    loader.load_state_dict(stored["state"])
    assert [labels.tolist() for _, labels in loader] == stored["rest"]
