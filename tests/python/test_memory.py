"""The edges of buffers, very large images, leaks and threads."""

import concurrent.futures
import ctypes
import gc
import mmap
import os
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import pixfuse
from harness import assert_right, assert_same, expect, from_layout, noise, on_images, to_layout
from pixfuse import Pipeline, each
from samples import NAMES, TRIALS, noise_for, step_for

large = pytest.mark.skipif(
    os.environ.get("PIXFUSE_TEST_LARGE") != "1", reason="takes 6 GB; set PIXFUSE_TEST_LARGE=1"
)


def sized_step(rng, name, image):
    """One whose output is as wide as the image, or varies with it."""
    name, args = step_for(rng, name, image)
    if name in ("resize", "letterbox", "center_crop"):
        width = image.shape[1]
        args.update(width=width if name == "center_crop" else 68 - width, height=3)
    return name, args


class Guarded:
    """Memory between two pages that fault when touched."""

    def __init__(self, pages=64):
        whole = np.frombuffer(mmap.mmap(-1, (pages + 2) * mmap.PAGESIZE), np.uint8)
        self.bytes = whole[mmap.PAGESIZE : -mmap.PAGESIZE]
        for guard in (whole, whole[-mmap.PAGESIZE :]):
            address = ctypes.c_void_p(guard.ctypes.data)
            assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0

    def holding(self, array, at_end):
        part = self.bytes[-array.nbytes :] if at_end else self.bytes[: array.nbytes]
        placed = part.view(array.dtype).reshape(array.shape)
        placed[...] = array
        return placed


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("dtype", "channels", "layout", "out_dtype", "out_layout"),
    [
        ("u8", 3, "hwc", None, "hwc"),
        ("u8", 1, "hwc", None, "hwc"),
        ("u8", 4, "hwc", "f16", "chw"),
        ("f32", 3, "chw", "u8", "hwc"),
    ],
)
def test_buffers_beside_guard_pages(rng, name, dtype, channels, layout, out_dtype, out_layout):
    source, target = Guarded(), Guarded()
    for width in range(1, 68):
        image = noise_for(rng, name, (4, width, channels), dtype)
        name, args = sized_step(rng, name, image)
        args = on_images(lambda other: to_layout(other, layout), args)
        chain = getattr(Pipeline(), name)(**args)
        keywords = {"layout": layout, "out_layout": out_layout, "dtype": out_dtype, "seed": 0}
        want = chain(to_layout(image, layout), **keywords)
        for at_end in (False, True):
            out = target.holding(np.zeros_like(want), at_end)
            chain(source.holding(to_layout(image, layout), at_end), out=out, **keywords)
            assert out.tobytes() == want.tobytes(), width


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("dtype", "layout"), [("u8", "hwc"), ("f32", "chw")])
def test_every_width_is_right_and_leaves_the_padding(device, rng, name, dtype, layout):
    for width in range(1, 68):
        image = noise_for(rng, name, (4, width, 3), dtype)
        name, args = sized_step(rng, name, image)
        want = expect([(name, args)], image)
        args = on_images(lambda other: to_layout(other, layout), args)
        height, across, channels = want.values.shape
        before = noise(rng, (height + 2, across + 5, channels), want.dtype)
        canvas = device.put(to_layout(before.copy(), layout))
        out = canvas[:, 1:-1, 2:-3] if layout == "chw" else canvas[1:-1, 2:-3]
        device.pipeline([(name, args)])(
            device.put(to_layout(image, layout)), layout=layout, out=out, seed=0
        )
        after = from_layout(device.get(canvas), layout)
        assert_right(after[1:-1, 2:-3], want, width)
        after[1:-1, 2:-3] = before[1:-1, 2:-3]
        assert np.array_equal(after, before), width


@pytest.mark.parametrize(
    "name", [n for n in NAMES if TRIALS[n].keeps_constant and not TRIALS[n].mixes_batch]
)
def test_a_constant_gives_one_value_in_a_vectors_body_and_tail(device, rng, name):
    pixel = noise_for(rng, name, (1, 1, 3))
    images = [np.tile(pixel, (4, width, 1)) for width in range(1, 68)]
    args = step_for(rng, name, images[0])[1]
    got = device.run([(name, on_images(lambda _: images, args))], images, sample=[0] * len(images))
    assert all((result == got[0][0, 0]).all() for result in got)


@large
def test_an_image_beyond_two_gigabytes(device):
    image = np.zeros((30000, 30000, 3), np.uint8)
    image[-1] = (1, 2, 3)
    src = device.put(image)
    got = pixfuse.brightness(src, alpha=2, out=src)
    assert_same(device.get(got[-2:, -5:]), [[[0, 0, 0]] * 5, [[2, 4, 6]] * 5])
    small = device.get(pixfuse.resize(got, width=10, height=30000, antialias=False))
    assert_same(small[-2:], [[[0, 0, 0]] * 10, [[2, 4, 6]] * 10])


@large
def test_a_very_wide_warp_is_exact(device, rng):
    image = noise(rng, (3000, 33000))
    got = device.call(pixfuse.warp_affine, image, matrix=[[-1, 0, 32999], [0, 1, 0]])
    assert np.array_equal(got, image[:, ::-1])


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_random_crop_sizes_take_no_memory_and_no_compiles(device, rng):
    frame, out = device.put([noise(rng, (64, 64, 3)), np.zeros((100, 8, 8, 3), np.uint8)])

    def crop_many(calls):
        for _ in range(calls):
            boxes = np.hstack([rng.integers(0, 8, (100, 2)), rng.integers(1, 57, (100, 2))])
            Pipeline().crop(box=boxes).resize(width=8, height=8)(frame, out=out)
        device.get(out)
        return pixfuse.counters()["compiles"], resident_bytes()

    compiles, memory = crop_many(100)
    later_compiles, later_memory = crop_many(1000)
    assert later_compiles == compiles
    assert later_memory - memory < 4 << 20


def test_calls_leak_no_objects(rng):
    images = [noise(rng, (4, 4, 3)), noise(rng, (5, 3, 3))]

    def work():
        chain = Pipeline("flip").blend(images, alpha=each([0.25, 0.5]))
        chain(images, dtype=np.float32)
        return repr(chain), chain.explain(images), chain.source_transform(images)

    def fail():
        with pytest.raises(ValueError, match="leaves"):
            pixfuse.crop(images, box=[1, 2, 3, 4])

    counts = sys.getrefcount(images[0])
    tracemalloc.start()
    for _ in range(2000):
        work(), fail()
    gc.collect()
    grown = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    later_counts = sys.getrefcount(images[0])
    assert later_counts == counts
    assert grown < 2000 * 16


def test_threads_give_the_serial_results(device, rng):
    image = noise(rng, (300, 400, 3))

    def job(index):
        steps = [("gaussian_blur", {"sigma": 1 + index / 99}), ("brightness", {"beta": index})]
        return device.run([("resize", {"width": 200 + index}), *steps], image)

    serial = [job(index) for index in range(32)]
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert all(map(np.array_equal, pool.map(job, range(32)), serial))


def test_a_call_releases_the_gil():
    image, done = np.zeros((1500, 1500), np.uint8), threading.Event()
    out, saw_it_unfinished = np.ones_like(image), False

    def work():
        deadline, level = time.monotonic() + 20, 0
        while not done.is_set() and time.monotonic() < deadline:
            level = 255 - level
            pixfuse.brightness(image, beta=level, out=out)

    worker = threading.Thread(target=work)
    worker.start()
    while worker.is_alive() and not saw_it_unfinished:
        first, *others = out[::100, 0].tolist()  # one step, which holds the GIL throughout
        saw_it_unfinished = any(other != first for other in others)
        time.sleep(0)
    done.set()
    worker.join()
    assert saw_it_unfinished


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_pipelines_work_in_other_processes(method):
    # A process of its own, since this one may hold a GPU and other libraries' threads.
    program = f"""import multiprocessing, numpy, pixfuse
chain = pixfuse.Pipeline("resize width=500 height=400")
image = numpy.random.default_rng(0).integers(0, 256, (900, 1200, 3), "uint8")
pixfuse.set_threads(3)
want = chain(image)
with multiprocessing.get_context({method!r}).Pool(1) as pool:
    assert numpy.array_equal(pool.apply(chain, [image]), want)"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
