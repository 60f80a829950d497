import os

import pytest

from npp_calls import Memory, has_gpu


@pytest.fixture(scope="session")
def on_host():
    return Memory(on_gpu=False)


@pytest.fixture(scope="session")
def on_gpu():
    if not has_gpu():
        assert not os.environ.get("PIXFUSE_REQUIRE_GPU"), "PIXFUSE_REQUIRE_GPU is set"
        pytest.skip("no GPU")
    return Memory(on_gpu=True)


@pytest.fixture(params=["on_host", "on_gpu"], ids=["cpu", "cuda"])
def memory(request):
    return request.getfixturevalue(request.param)
