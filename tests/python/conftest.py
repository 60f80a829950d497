import os
import zlib

import numpy as np
import pytest

from harness import Device, find_gpu

# JAX would take most of a GPU's memory in each of the processes that share it.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture
def gpu():
    found = find_gpu()
    if isinstance(found, Device):
        return found
    if os.environ.get("PIXFUSE_REQUIRE_GPU") == "1":
        pytest.fail(f"PIXFUSE_REQUIRE_GPU is set, but {found}")
    pytest.skip(found)


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    return Device() if request.param == "cpu" else request.getfixturevalue("gpu")


@pytest.fixture
def rng(request):
    """Seeded by the test's name, so that both devices meet the same numbers."""
    return np.random.default_rng(zlib.crc32(request.node.name.replace("cuda", "cpu").encode()))
