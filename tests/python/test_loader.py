"""The loader, judged by reading each file whole and running the pipeline on it."""

import itertools
import json
import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pixfuse
from harness import assert_same, noise
from pixfuse import Loader, Pipeline, presets

SMALL = Pipeline("resize width=8 height=6")
TRAIN = presets.imagenet_train(24)
COUNT = 23


def smooth(rng, width, height):
    return Image.fromarray(noise(rng, (4, 5, 3))).resize((width, height), Image.BICUBIC)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Files of many kinds and sizes, in the classes ant, bee and dog; cat has none."""
    root, rng = tmp_path_factory.mktemp("pictures"), np.random.default_rng(0)
    for name in ("ant", "bee", "cat", "dog"):
        (root / name).mkdir()
    kinds = [("jpg", "RGB", {"subsampling": way}) for way in range(3)]
    kinds += [("JPEG", "L", {}), ("jpg", "CMYK", {}), ("jpg", "RGB", {"progressive": True})]
    kinds += [("png", "RGBA", {}), ("png", "P", {}), ("png", "I;16", {}), ("webp", "RGB", {})]
    for index, (extension, mode, options) in zip(range(COUNT), itertools.cycle(kinds)):
        width, height = rng.integers(40, 120, 2)
        pixels = (
            noise(rng, (height, width), "u16") if mode == "I;16" else noise(rng, (height, width, 3))
        )
        exif = Image.Exif()
        exif[0x0112] = 1 + index // 3
        path = root / ("ant", "bee", "dog")[index * 3 // COUNT] / f"{index:02}.{extension}"
        Image.fromarray(pixels).convert(mode).save(path, exif=exif, **options)
    (root / "bee/notes.txt").touch()
    return root


def load(files, pipeline=SMALL, batch_size=4, **keywords):
    return Loader(files, pipeline, batch_size, **{"framework": "numpy", "threads": 3} | keywords)


def load_on(device, *args, **keywords):
    if device.name == "cuda" and not hasattr(device, "torch"):
        pytest.skip("there is no PyTorch with CUDA")
    framework = "torch" if device.name == "cuda" else "numpy"
    return load(*args, device=device.name, framework=framework, labels="index", **keywords)


def epoch_of(device, loader):
    return [np.concatenate(device.get(list(part))) for part in zip(*loader, strict=True)]


def indices_of(batches):
    return [labels.tolist() for _, labels in batches]


def expected(device, loader, pipeline, indices, epoch=0, seed=0, **keywords):
    images = [pixfuse.read(loader.files[i], channels=3, dtype="u8") for i in indices]
    samples = [epoch * len(loader.files) + i for i in indices]
    return np.stack(device.call(pipeline, images, seed=seed, sample=samples, **keywords))


@pytest.mark.parametrize(
    "text",
    [
        str(TRAIN),
        str(presets.imagenet_eval(24)),
        "random_resized_crop width=9 height=7 filter=nearest match=opencv gaussian_noise",
        "random_resized_crop width=30 height=30 random_resized_crop width=9 height=7",
        "random_resized_crop width=30 height=30 probability=0.5 resize width=9 height=7",
        "random_crop width=uniform:20,40 height=33 resize width=9 height=7 hue angle=uniform:0,9",
        "center_crop width=31 height=20",
        "crop x=5 y=9 width=20 height=21",
        "crop x=5 y=9 width=20 height=21 box_blur neighbors=true",
    ],
)
def test_a_file_gives_what_the_pipeline_gives_for_all_of_it(device, folder, text):
    loader = load_on(device, folder, text, 10, shuffle=True, seed=5)
    for epoch in range(2):
        images, indices = epoch_of(device, loader)
        assert sorted(indices) == list(range(COUNT))
        assert_same(images, expected(device, loader, Pipeline(text), indices, epoch, seed=5))


def test_types_layouts_and_channels(device, folder):
    loader = load_on(device, folder, dtype="f16", out_layout="chw", channels=4, source_dtype="u16")
    images = [pixfuse.read(path, channels=4, dtype="u16") for path in loader.files]
    want = device.call(SMALL, images, color="rgba", dtype="f16", out_layout="chw")
    assert_same(epoch_of(device, loader)[0], want)
    assert epoch_of(device, load_on(device, folder, channels=1))[0].shape == (COUNT, 6, 8, 1)
    sums = [pixfuse.read(path, channels=3, dtype="u8").sum((0, 1)) for path in loader.files]
    assert_same(epoch_of(device, load_on(device, folder, "sum"))[0][:, 0, 0], np.stack(sums))


def test_large_photos_go_to_the_gpu_in_groups(gpu, rng, tmp_path):
    for index, side in enumerate([100, 2500, 1800, 1800, 100, 3000]):
        smooth(rng, side, side).save(tmp_path / f"{index}.bmp")
    loader = load_on(gpu, tmp_path, batch_size=6, threads=1)
    assert_same(epoch_of(gpu, loader)[0], expected(gpu, loader, SMALL, range(6)))


def test_batches_are_not_overwritten_while_a_busy_stream_still_needs_them(gpu, folder):
    loader, copies = load_on(gpu, folder, TRAIN, 2), []
    with gpu.torch.cuda.stream(gpu.torch.cuda.Stream()):
        for images, _ in loader:
            gpu.torch.cuda._sleep(20_000_000)
            copies.append(images.clone())
        got = np.concatenate(gpu.get(copies))
    assert_same(got, expected(gpu, loader, TRAIN, range(COUNT)))


def test_nvjpeg_takes_what_it_can_and_the_cpu_the_rest(gpu, rng, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 3
    ways = [{"subsampling": way % 3} for way in range(9)]
    ways += [{"exif": exif}, {"progressive": True}, {"format": "PNG"}, {}, {}, {}]
    for index, (way, mode) in enumerate(zip(ways, ["RGB"] * 13 + ["L", "CMYK"], strict=True)):
        image = smooth(rng, 200 + 13 * index, 301 - 7 * index).convert(mode)
        image.save(tmp_path / f"{index:02}.jpg", quality=95, **way)
    os.truncate(tmp_path / "12.jpg", 700)
    crops = Pipeline("random_resized_crop width=32 height=32 random_flip")
    try:
        loader = load_on(gpu, tmp_path, crops, 8, decoder="nvjpeg", on_error="skip", threads=2)
    except RuntimeError as error:
        pytest.skip(str(error))
    before = pixfuse.counters()["nvjpeg_decodes"]
    with pytest.warns(RuntimeWarning, match=r"12\.jpg"):
        images, indices = epoch_of(gpu, loader)
    assert pixfuse.counters()["nvjpeg_decodes"] - before in (9, 10)  # some GPUs take progressive
    errors = np.abs(images - expected(gpu, loader, crops, indices).astype(int))
    assert errors.mean(axis=(1, 2, 3)).max() < 1.5
    assert not errors[np.isin(indices, [9, 11, 13, 14])].any()


def test_labels(folder, tmp_path):
    loader = load(folder, batch_size=COUNT)
    assert loader.classes == ("ant", "bee", "cat", "dog")
    assert indices_of(loader) == [[0] * 8 + [1] * 8 + [3] * 7]
    assert indices_of(load(folder / "dog")) == [[0, 1, 2, 3], [4, 5, 6]]
    assert indices_of(load(iter(loader.files[:2]))) == [[0, 1]]
    assert indices_of(load(loader.files[:2], labels=[[1.5, 2], [3, 4]])) == [[[1.5, 2], [3, 4]]]
    (tmp_path / "class").symlink_to(folder / "dog")
    (tmp_path / "stray.jpg").symlink_to(loader.files[0])
    assert load(tmp_path).labels.tolist() == [-1] + [0] * 7


def test_tensors_by_default_and_the_order_of_torchvision(folder, tmp_path):
    torch, datasets = pytest.importorskip("torch"), pytest.importorskip("torchvision.datasets")
    loader = Loader(folder, TRAIN, COUNT, dtype=torch.bfloat16)
    original = datasets.ImageFolder(str(folder), allow_empty=True)
    ((images, labels),) = loader
    assert list(zip(loader.files, labels.tolist(), strict=True)) == original.samples
    assert labels.dtype == torch.int64
    ((want, _),) = load(folder, TRAIN, COUNT)
    assert torch.equal(images, torch.from_numpy(want).bfloat16())


def test_threads_and_batch_sizes_change_nothing(folder):
    def epoch(**keywords):
        return np.concatenate([x for x, _ in load(folder, TRAIN, shuffle=True, **keywords)])

    want = epoch(batch_size=100, threads=1)
    assert_same(epoch(batch_size=1, threads=7), want)
    assert_same(epoch(batch_size=5, prefetch=1), want)
    assert not np.array_equal(epoch(seed=1), want)


@pytest.mark.parametrize("framework", ["numpy", "torch"])
def test_a_batchs_memory_is_reused_only_when_no_view_of_it_is_left(folder, framework):
    pytest.importorskip(framework)
    loader = load(folder, batch_size=1, framework=framework, threads=1)
    views, copies, addresses = [], [], set()
    for index, (images, _) in enumerate(loader):
        addresses.add(np.asarray(images).ctypes.data)
        if index % 4 == 0:
            views.append(images[0, 1:].reshape(-1))
            copies.append(np.asarray(views[-1]).copy())
    assert_same(np.stack(views), np.stack(copies))
    assert len(addresses) < COUNT


def test_each_loop_is_the_next_epoch(folder):
    loader = load(folder, shuffle=True, labels="index")
    first, second = indices_of(loader), indices_of(loader)
    assert first != second
    assert (loader.epoch, len(loader), list(map(len, first))) == (2, 6, [4] * 5 + [3])
    loader.set_epoch(0)
    assert next(iter(loader))[1].tolist() == first[0]
    assert indices_of(loader) == second


def test_the_shuffle_never_changes(folder):
    """A saved state would otherwise resume in another order."""
    loader = load(folder / "dog", batch_size=7, shuffle=True, seed=1)
    assert indices_of(loader) == [[2, 0, 5, 1, 4, 3, 6]]


@pytest.mark.parametrize("taken", [0, 2, 5, 6])
def test_an_epoch_resumes(folder, taken):
    def make():
        return load(folder, TRAIN, shuffle=True, seed=9)

    loader = make()
    whole = [images for _ in range(3) for images, _ in loader]
    loader.set_epoch(1)
    list(itertools.islice(loader, taken))
    resumed = make()
    resumed.load_state_dict(json.loads(json.dumps(loader.state_dict())))
    rest = []
    for epoch in range(resumed.epoch, 3):
        resumed.set_epoch(epoch)
        rest += [images for images, _ in resumed]
    assert_same(np.concatenate(rest), np.concatenate(whole[6 + taken :]))


def test_a_state_resumes_on_other_ranks_but_not_on_other_files(folder):
    loader = load(folder, shuffle=True, labels="index")
    seen, state = indices_of(itertools.islice(loader, 2)), loader.state_dict()
    for rank in range(3):
        other = load(folder, batch_size=2, shuffle=True, rank=rank, world_size=3, labels="index")
        other.load_state_dict(state)
        seen += indices_of(other)
    assert sorted(itertools.chain(*seen)) == list(range(COUNT))
    with pytest.raises(ValueError, match="files=23, but this loader has 7"):
        load(folder / "dog", shuffle=True).load_state_dict(state)
    with pytest.raises(ValueError, match="later pixfuse"):
        loader.load_state_dict(state | {"version": 2})


@pytest.mark.parametrize(
    ("world_size", "drop_last", "steps", "distinct", "repeated"),
    [(2, False, 3, 23, 0), (2, True, 2, 16, 0), (5, False, 2, 23, 2), (6, True, 0, 0, 0)],
)
def test_ranks_share_an_epoch(folder, world_size, drop_last, steps, distinct, repeated):
    seen = []
    for rank in range(world_size):
        loader = load(
            folder,
            shuffle=True,
            rank=rank,
            world_size=world_size,
            drop_last=drop_last,
            labels="index",
        )
        own = indices_of(loader)
        assert len(own) == len(loader) == steps
        seen += itertools.chain(*own)
    assert (len(set(seen)), len(seen)) == (distinct, distinct + repeated)


@pytest.fixture
def with_bad_files(folder, tmp_path):
    files = list(load(folder).files[:8])
    (tmp_path / "cut.jpg").write_bytes(Path(files[0]).read_bytes()[:700])
    (tmp_path / "text.jpg").write_text("no picture")
    pixfuse.write(tmp_path / "tiny.png", np.zeros((3, 3), np.uint8))
    files[0], files[2], files[3], files[6] = (
        str(tmp_path / name) for name in ("gone.jpg", "cut.jpg", "text.jpg", "tiny.png")
    )
    return files


def test_bad_files_are_skipped_and_reported(device, with_bad_files):
    crop = Pipeline("random_crop width=30 height=30")
    loader = load_on(device, with_bad_files, crop, 2, on_error="skip")
    with pytest.warns(RuntimeWarning) as warned:
        batches = [device.get(batch) for batch in loader]
    assert indices_of(batches) == [[1], [4, 5], [7]]
    assert_same(
        np.concatenate([x for x, _ in batches]), expected(device, loader, crop, [1, 4, 5, 7])
    )
    assert list(loader.skipped) == [with_bad_files[i] for i in (0, 2, 3, 6)]
    for (path, reason), warning in zip(loader.skipped.items(), warned, strict=True):
        assert path in reason
        assert (reason in str(warning.message), warning.filename) == (True, __file__)
    assert "30x30 is larger" in loader.skipped[with_bad_files[6]]


@pytest.mark.filterwarnings("ignore:pixfuse skipped")
def test_a_rank_stays_in_step_with_an_empty_batch(with_bad_files):
    loader = load(with_bad_files, batch_size=2, on_error="skip", rank=0, world_size=2)
    assert [images.shape for images, _ in loader] == [(0, 6, 8, 3), (2, 6, 8, 3)]


def test_a_bad_file_is_raised_in_its_turn(with_bad_files):
    batches = iter(load(with_bad_files[1:], batch_size=1))
    next(batches)
    with pytest.raises(OSError, match=r"cut\.jpg.*truncated"):
        next(batches)
    with pytest.raises(FileNotFoundError, match="gone"):
        list(load(with_bad_files))
    with pytest.raises(OSError, match="limit of 100 pixels"):
        list(load(with_bad_files[6:], max_pixels=100))


def test_a_pipeline_that_keeps_sizes_needs_files_of_one_size(rng, tmp_path):
    images = noise(rng, (3, 5, 6, 3))
    for index, image in enumerate([*images, images[0, :4]]):
        pixfuse.write(tmp_path / f"{index}.png", image)
    batches = iter(load(tmp_path, "flip", 3))
    assert_same(next(batches)[0], images[:, :, ::-1])
    with pytest.raises(OSError, match=r"3\.png: it gives 6x4, but the first file gives 6x5"):
        next(batches)


@pytest.mark.parametrize(
    ("text", "shrink"),
    [
        ("resize width=40 height=40", 4),
        ("resize shorter=30 center_crop width=30 height=30", 8),
        ("letterbox width=150 height=400", 2),
        ("resize width=40 height=200", 1),
        ("resize scale=0.25", 1),
        ("box_blur resize width=40 height=40", 1),
    ],
)
def test_a_draft_shrinks_no_further_than_the_first_resize(rng, tmp_path, text, shrink):
    pixfuse.write(tmp_path / "a.jpg", noise(rng, (240, 320, 3)))
    ((images, _),) = load(tmp_path, text, draft=True)
    assert_same(images[0], Pipeline(text)(pixfuse.read(tmp_path / "a.jpg", max_shrink=shrink)))


def test_a_draft_of_a_random_crop_has_the_same_box(rng, tmp_path):
    path, crop = tmp_path / "a.jpg", Pipeline("random_resized_crop width=48 height=48")
    smooth(rng, 640, 480).save(path)
    ((images, _),) = load([path] * 8, crop, 8, draft=True)
    keys = "x", "y", "crop_width", "crop_height"
    for sample, image in enumerate(images):
        box = [int(crop.drawn((480, 640, 3), 0, key, seed=0, sample=sample)) for key in keys]
        region = pixfuse.read(path, region=box, max_shrink=min(box[2:]) // 48)
        assert_same(image, pixfuse.resize(region, width=48, height=48))


@pytest.mark.parametrize(
    ("error", "words", "keywords"),
    [
        (ValueError, "holds no pictures", {"files": []}),
        (FileNotFoundError, "nowhere", {"files": "nowhere"}),
        (FileNotFoundError, "nothing.jpg", {"files": ["nothing.jpg"]}),
        (TypeError, "must be a Pipeline", {"pipeline": print}),
        (ValueError, "'mixup'; apply that to its batches", {"pipeline": SMALL.mixup()}),
        (ValueError, "cannot run 'flip", {"pipeline": SMALL.flip(horizontal=[1, 0])}),
        (ValueError, "cannot run 'add", {"pipeline": SMALL.add(np.zeros((6, 8, 3), "u1"))}),
        (ValueError, "normalize: mean", {"pipeline": SMALL.normalize(mean=[1, 2])}),
        (
            ValueError,
            "layout is 'nv12'",
            {"pipeline": f"{SMALL} rgb_to_yuv convert out_layout=nv12"},
        ),
        (ValueError, "batch_size is 0", {"batch_size": 0}),
        (TypeError, "seed is None", {"seed": None}),
        (ValueError, "labels has the shape", {"labels": [1, 2]}),
        (ValueError, "labels is 'folder'", {"labels": "folder"}),
        (ValueError, "on_error is 'ignore'", {"on_error": "ignore"}),
        (ValueError, "device is 'gpu'", {"device": "gpu"}),
        (ValueError, "needs PyTorch", {"device": "cuda"}),
        (ValueError, "needs device='cuda'", {"decoder": "nvjpeg"}),
        (ValueError, "dtype is 'f8'", {"dtype": "f8"}),
        (ValueError, "give the rank", {"world_size": 2}),
        (ValueError, "rank is 2; it must be from 0 to 1", {"rank": 2, "world_size": 2}),
    ],
)
def test_mistakes_are_found_before_the_first_batch(folder, error, words, keywords):
    with pytest.raises(error, match=words):
        load(**{"files": folder} | keywords)


def test_a_loop_that_is_broken_off_leaves_no_threads(folder):
    def own_threads():
        return [thread for thread in threading.enumerate() if thread.name.startswith("pixfuse")]

    for _ in load(folder):
        assert own_threads()
        break
    for thread in own_threads():
        thread.join(60)
    assert not own_threads()


def test_decoding_holds_no_gil(folder, tmp_path):
    """A thread waits in the extension for a pipe that only this one can open."""
    os.mkfifo(tmp_path / "pipe.jpg")
    program = f"""import os, pixfuse
loader = pixfuse.Loader([{load(folder).files[0]!r}, "pipe.jpg"], "flip", framework="numpy")
batches = iter(loader)
next(batches)
os.close(os.open("pipe.jpg", os.O_WRONLY))"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60, cwd=tmp_path)


def test_a_loader_pickles_with_its_place(folder):
    loader = load(folder, TRAIN, shuffle=True)
    list(loader)
    copy = pickle.loads(pickle.dumps(loader))
    assert_same(next(iter(copy))[0], next(iter(loader))[0])


def test_forked_ranks_of_torch_distributed_find_their_shares(folder, tmp_path):
    pytest.importorskip("torch")
    program = f"""import os, pixfuse, torch.distributed as group
def indices():
    loader = pixfuse.Loader({str(folder)!r}, {str(SMALL)!r}, 4, True, labels="index")
    return [index for _, labels in loader for index in labels.tolist()]
alone, rank = indices(), int(os.fork() == 0)
group.init_process_group("gloo", "file://{tmp_path}/meeting", rank=rank, world_size=2)
own = indices()
group.barrier()
assert own == alone[rank::2]
os._exit(0 if rank else os.waitstatus_to_exitcode(os.wait()[1]))"""
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120, env=environment)
