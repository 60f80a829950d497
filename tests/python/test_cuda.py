"""What only a GPU has: arguments in its memory, streams and graphs."""

import concurrent.futures
import os
import subprocess
import sys
import threading

import numpy as np
import pytest

import pixfuse
from harness import assert_right, assert_same, expect, noise
from pixfuse import Pipeline, each
from samples.warps import TURN

SIZE = ("resize", {"width": 16, "height": 12})


@pytest.fixture
def torch(gpu):
    if not hasattr(gpu, "torch"):
        pytest.skip("there is no PyTorch with CUDA")
    return gpu.torch


@pytest.fixture
def cupy(gpu):
    return pytest.importorskip("cupy")


def stall(torch):
    """Keeps the current stream busy for some 50 ms, so that work on another would overtake it."""
    torch.cuda._sleep(100_000_000)


def random_boxes(rng, count):
    return np.hstack([rng.integers(0, 30, (count, 2)), rng.integers(1, 30, (count, 2))])


def check_crops(got, frame, boxes):
    for result, box in zip(got, boxes, strict=True):
        assert_right(result, expect([("crop", {"box": box}), SIZE], frame), box)


def test_a_call_launches_one_kernel(gpu, rng):
    images = gpu.put([noise(rng, (20 + i, 30, 3)) for i in range(5)])
    before = pixfuse.counters()["launches"]
    gpu.pipeline([SIZE, ("flip", {}), ("normalize", {})])(images)
    assert pixfuse.counters()["launches"] == before + 1


@pytest.mark.parametrize("dtype", ["f4", "f8", "i4", "i8", "f2", "i2"])
def test_boxes_straight_from_a_detector(gpu, rng, dtype):
    frame, boxes = noise(rng, (60, 60, 3)), random_boxes(rng, 7)
    table = np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:], np.ones((7, 2))]).astype(dtype)
    crop = ("crop", {"box": gpu.put(table)[:, :4], "format": "xyxy"})
    check_crops(gpu.run([crop, SIZE], frame), frame, boxes)


def test_wild_boxes_are_clipped(gpu):
    boxes = np.array([[np.nan] * 4, [-np.inf, -1e30, np.inf, 1e30], [1e30] * 4, [5, 5, -9, -9]])
    frame = np.full((60, 60, 3), 7, np.uint8)
    assert (gpu.run([("crop", {"box": gpu.put(boxes)}), SIZE], frame) == 7).all()


@pytest.mark.parametrize(
    ("name", "key", "values"),
    [
        ("brightness", "alpha", np.array([0.5, 1.5], np.float32)),
        ("brightness", "beta", np.array([[1, 20, -30], [90, 0, 7]])),
        ("warp_affine", "matrix", np.array([TURN, TURN * 0.7])),
        ("warp_affine", "matrix", np.array([np.vstack([TURN, (0, 0, 1)])] * 2, np.float32)),
    ],
    ids=["gains", "offsets", "matrices", "square matrices"],
)
def test_arguments_in_device_memory(gpu, rng, name, key, values):
    batch, placed = noise(rng, (2, 29, 37, 3)), gpu.put(values)
    got = gpu.run([(name, {key: each(placed)})], batch)
    for result, image, value in zip(got, batch, values, strict=True):
        assert_right(result, expect([(name, {key: value})], image))
    shared = gpu.run([(name, {key: placed[1]})], batch)
    assert_right(shared[0], expect([(name, {key: values[1]})], batch[0]))


@pytest.mark.parametrize("count", [4, 3000], ids=["few", "more than fit in a launch"])
def test_host_arguments_may_change_straight_after_a_call(gpu, torch, count):
    image, offsets = gpu.put(np.zeros((2, 2, 3), np.uint8)), np.zeros(count)
    pixfuse.brightness(image, beta=each(offsets))
    stall(torch)
    results = []
    for turn in range(20):
        offsets[:] = (np.arange(count) + turn) % 256
        results.append(pixfuse.brightness(image, beta=each(offsets)))
    for turn, got in enumerate(gpu.get(results)):
        assert_same(got[:, 1, 1, 2], (np.arange(count) + turn) % 256)


def test_work_goes_on_torchs_current_stream(gpu, torch):
    image = gpu.put(np.zeros((64, 64, 3), np.uint8))
    pixfuse.flip(image)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        stall(torch)
        image.fill_(9)
        assert (gpu.get(pixfuse.flip(image)) == 9).all()


@pytest.mark.parametrize("as_handle", [False, True])
def test_a_named_stream_waits_for_the_current_one_and_keeps_the_input(gpu, torch, as_handle):
    stream = torch.cuda.Stream()
    image = gpu.put(np.zeros((64, 64, 3), np.uint8))
    pixfuse.flip(image)
    stall(torch)
    image.fill_(9)
    with torch.cuda.stream(stream):
        stall(torch), stall(torch)
    got = pixfuse.flip(image, stream=stream.cuda_stream if as_handle else stream)
    del image
    torch.zeros((64, 64, 3), dtype=torch.uint8, device="cuda")  # would reuse the input's memory
    stream.synchronize()
    assert (gpu.get(got) == 9).all()


def test_eight_threads_on_eight_streams(gpu, torch, rng):
    image = gpu.put(noise(rng, (200, 300, 3)))

    def job(index):
        chain = Pipeline().resize(width=100 + index).box_blur().brightness(beta=index)
        return gpu.get([chain(image) for _ in range(10)])

    def job_on_a_stream(index):
        with torch.cuda.stream(torch.cuda.Stream()):
            return job(index)

    serial = [job(index) for index in range(8)]
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert all(map(np.array_equal, pool.map(job_on_a_stream, range(8)), serial))


def test_a_graph_replays_with_new_pixels_and_boxes_beside_other_work(gpu, torch, rng):
    frame, boxes = gpu.put([noise(rng, (60, 60, 3)), random_boxes(rng, 9)])
    chain = gpu.pipeline([("crop", {"box": boxes}), SIZE])
    chain(frame)
    ones = gpu.put(np.ones((40, 40, 3), np.uint8))
    scratch, stream = pixfuse.brightness(ones, beta=0), torch.cuda.Stream(priority=-1)
    torch.cuda.synchronize()
    started, stop = threading.Event(), threading.Event()

    def other_work():
        with torch.cuda.stream(stream):
            while not stop.is_set():
                started.set()
                pixfuse.brightness(ones, beta=4, out=scratch)

    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        other = pool.submit(other_work)
        try:
            started.wait(60)
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph):
                out = chain(frame)
            for _ in range(3):
                pixels, new_boxes = noise(rng, (60, 60, 3)), random_boxes(rng, 9)
                frame.copy_(gpu.put(pixels))
                boxes.copy_(gpu.put(new_boxes))
                graph.replay()
                check_crops(gpu.get(out), pixels, new_boxes)
        finally:
            stop.set()
        other.result()
    stream.synchronize()
    assert (gpu.get(scratch) == 5).all()


@pytest.mark.parametrize("count", [3, 500], ids=["few", "more than fit in a launch"])
def test_a_graph_keeps_its_host_arguments_and_its_scratch(gpu, torch, rng, count):
    def chain():
        return (
            gpu.pipeline([("crop", {"box": random_boxes(rng, count)}), SIZE]).box_blur().equalize()
        )

    captured, pixels = chain(), noise(rng, (60, 60, 3))
    want, frame = gpu.call(captured, pixels), gpu.put(np.zeros_like(pixels))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        out = captured(frame)
    frame.copy_(gpu.put(pixels))
    for _ in range(3):
        for _ in range(20):
            chain()(frame)
        out.zero_()
        graph.replay()
        assert_same(gpu.get(out), want)


def test_cupy_arrays_and_streams(cupy, rng):
    image = noise(rng, (64, 64, 3))
    with cupy.cuda.Stream(non_blocking=True):
        got = pixfuse.flip(cupy.asarray(image), dtype=cupy.uint8)
        assert isinstance(got, cupy.ndarray)
        assert_same(got.get(), image[:, ::-1])
    stream = cupy.cuda.Stream(non_blocking=True)
    results = [pixfuse.flip(cupy.asarray(image) // k, stream=stream) for k in (1, 2, 3)]
    stream.synchronize()
    for k, got in enumerate(results, 1):
        assert_same(got.get(), image[:, ::-1] // k)


def test_cupy_pixels_wait_for_torch_arguments(gpu, torch, cupy):
    image, offset = cupy.zeros((8, 8, 3), cupy.uint8), torch.zeros(1, device="cuda")
    pixfuse.brightness(image, beta=offset)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        stall(torch)
        offset.fill_(9)
        assert (pixfuse.brightness(image, beta=offset).get() == 9).all()


@pytest.mark.parametrize("allocator", ["expandable_segments:True", "backend:cudaMallocAsync"])
def test_torchs_other_allocators(torch, allocator):
    """A tensor there may span many mappings, and must not be taken to overrun the first."""
    program = (
        "import pixfuse, torch\n"
        "x = torch.full((40, 1080, 1920, 3), 7, dtype=torch.uint8, device='cuda')\n"
        "assert (pixfuse.brightness(x, beta=2) == 9).all()\n"
    )
    environment = {**os.environ, "PYTORCH_CUDA_ALLOC_CONF": allocator}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
