import os

import pytest

from rpp_binding import HIP, HOST, Backend, last_error, library


def open_backend(kind):
    backend = Backend(kind)
    if backend.status != 0:
        assert kind == HIP and not os.environ.get("PIXFUSE_REQUIRE_GPU"), last_error()
        pytest.skip("no GPU")
    yield backend
    assert library.rppDestroy(backend.handle, kind) == 0


@pytest.fixture(params=[HOST, HIP], ids=["cpu", "cuda"])
def rpp(request):
    yield from open_backend(request.param)


@pytest.fixture
def host():
    yield from open_backend(HOST)


@pytest.fixture
def hip():
    yield from open_backend(HIP)
