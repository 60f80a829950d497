"""Mistakes give RPP's statuses and a reason, and write nothing. And the handle's own functions."""

import ctypes

import numpy as np
import pytest

from rpp_binding import (
    BICUBIC,
    HIP,
    HOST,
    SIGNATURES,
    Backend,
    Desc,
    DeviceMemory,
    HostMemory,
    Tensor,
    Written,
    arguments_for,
    f32,
    i32,
    last_error,
    library,
)
from rpp_cases import CASES, REGIONS
from test_rpp_operations import check, set_up


def valid_call(name):
    return set_up(name, "u8", CASES[name]["options"][0])[0]


# The operation, what is wrong with the call, the status and a part of the message.
MISTAKES = [
    ("brightness", {"dst.dataType": 1}, -13, "source's dataType"),
    ("brightness", {"src.dataType": 4, "dst.dataType": 4}, -6, "U8, I8, F16 or F32"),
    ("brightness", {"src.layout": 2}, -9, "NCHW or NHWC"),
    ("brightness", {"dst.layout": -1}, -10, "NCHW or NHWC"),
    ("brightness", {"src.c": 4}, -7, "1 or 3"),
    ("brightness", {"dst.c": 1}, -8, "must have 3"),
    ("brightness", {"dst.n": 4}, -2, "has 4 images"),
    ("brightness", {"src.w": 0}, -23, "0x31"),
    ("brightness", {"src.hStride": 0}, -23, "strides of the source"),
    ("brightness", {"dst.nStride": 37}, -24, "strides of the destination"),
    ("brightness", {"dst.h": 30}, -14, "result 1 is 37x31"),
    ("brightness", {"roiType": 2}, -2, "roiType"),
    ("brightness", {"roiTensorPtrSrc": REGIONS + i32(40, 0, 0, 0)}, -17, "ROI of image 0"),
    ("brightness", {"betaTensor": f32(0, np.nan, 0)}, -2, "betaTensor[1] is NaN"),
    ("brightness", {"executionBackend": 2}, -27, "executionBackend"),
    ("crop_mirror_normalize", {"dst.dataType": 3}, -13, "F16 or F32 for U8"),
    ("color_cast", {"src.c": 1, "dst.c": 1}, -19, "must have 3"),
    ("color_to_greyscale", {"src.c": 1}, -7, "must have 3"),
    ("color_to_greyscale", {"dst.c": 3}, -8, "must have 1"),
    ("color_to_greyscale", {"dst.layout": 1}, -10, "must be NCHW"),
    ("bitwise_not", {"src.dataType": 3}, -11, "source must be U8"),
    ("bitwise_and", {"dst.dataType": 3}, -12, "destination must be U8"),
    ("channel_permute", {"permutationTensor": i32(*[0, 1, 3] * 3)}, -2, "order"),
    ("gamma_correction", {"gammaTensor": f32(1, 1, -1)}, -2, "image 2"),
    ("non_linear_blend", {"stdDevTensor": f32(1, 0, 1)}, -4, "image 1"),
    ("box_filter", {"borderType": 1}, -6, "REPLICATE"),
    ("box_filter", {"kernelSize": 0}, -2, "size"),
    ("median_filter", {"kernelSize": 4}, -2, "kernelSize is 4"),
    ("emboss", {"kernelSize": 2**32 - 1}, -2, "kernelSize"),
    ("sobel_filter", {"sobelType": 3}, -2, "sobelType"),
    ("resize", {"interpolationType": 6}, -6, "interpolationType"),
    ("resize", {"dstImgSizes": i32(*[0, 5] * 3)}, -2, "width"),
    ("resize_crop_mirror", {"interpolationType": BICUBIC}, -6, "BILINEAR"),
    ("rotate", {"interpolationType": BICUBIC}, -6, "BILINEAR"),
    ("remap", {"tableDescPtr": Desc(nStride=9999, hStride=30)}, -2, "strides of colRemapTable"),
    ("pixelate", {"pixelationPercentage": 101}, -2, "pixelationPercentage"),
    ("ricap", {"permutationTensor": i32(*[0] * 11, 3)}, -2, "permutationTensor[11]"),
    ("ricap", {"roiPtrInputCropRegion": i32(*[[0, 0, 20, 9]] * 4)}, -14, "four crops"),
    ("coarse_dropout", {"numBoxesTensor": i32(1, 3, 1)}, -2, "maxBoxesPerImage"),
    ("erase", {"numBoxesTensor": i32(1, -1, 1)}, -2, "4294967295 boxes"),
]


@pytest.mark.parametrize(("name", "changes", "status", "words"), MISTAKES)
def test_mistake(rpp, name, changes, status, words):
    arguments = valid_call(name)
    for key, value in changes.items():
        if "." in key:
            setattr(arguments[f"{key[:3]}DescPtr"], key[4:], value)
        else:
            arguments[key] = value
    assert rpp.try_call(name, **arguments) == status
    assert last_error().startswith(f"rppt_{name}: ")
    assert words in last_error()


@pytest.mark.parametrize("name", CASES)
def test_no_pointer_may_be_null(host, name):
    arguments = valid_call(name)
    for key, kind in SIGNATURES[f"rppt_{name}"].items():
        if kind is ctypes.c_void_p and key != "intermediateScratchBufferPtr":
            assert host.try_call(name, **arguments | {key: None}) == -2, key
            assert "is null" in last_error()


@pytest.mark.parametrize("name", CASES)
def test_an_empty_batch_is_no_mistake(host, name):
    arguments = valid_call(name)
    arguments["dstDescPtr"].n = 0
    host.call(name, **arguments)
    arguments["dstPtr"].take_results([(0, 0)] * 3)


@pytest.mark.parametrize(("name", "option"), [("flip", None), ("rotate", 1), ("box_filter", 3)])
def test_what_moves_pixels_does_not_work_in_place(rpp, name, option):
    arguments = set_up(name, "u8", option)[0]
    assert rpp.try_call(name, **arguments | {"dstPtr": arguments["srcPtr"]}) == -2
    assert "overlaps" in last_error()


def test_a_short_array_of_results_is_refused(rpp):
    parameters = [Written(np.zeros(11, np.uint8)), 11]
    arguments = arguments_for("tensor_max", Tensor((3, 31, 37, 3)), None, parameters, REGIONS)
    assert rpp.try_call("tensor_max", **arguments) == -14


def test_a_host_handle_has_no_gpu(host):
    assert host.try_call("crop", **valid_call("crop"), executionBackend=HIP) == -27


def test_a_gpu_handle_serves_the_host_too(hip):
    hip.backend, hip.pixel_memory, hip.array_memory = HOST, HostMemory, DeviceMemory
    check(hip, "remap", "u8", 1)


def test_pixels_must_be_on_the_backends_device(hip):
    assert hip.try_call("crop", **valid_call("crop"), executionBackend=HOST) == -2
    assert "is GPU memory" in last_error()
    hip.pixel_memory = HostMemory
    assert hip.try_call("crop", **valid_call("crop")) == -2
    assert "is host memory" in last_error()


def test_nothing_is_read_past_a_device_allocation(hip):
    arguments = valid_call("brightness")
    hip.array_memory = DeviceMemory
    assert hip.try_call("brightness", **arguments | {"betaTensor": f32(1, 2)}) == -2
    assert "betaTensor ends before" in last_error()
    arguments["srcDescPtr"].nStride += 1
    assert hip.try_call("brightness", **arguments) == -2
    assert "past their allocation" in last_error()


def test_without_a_gpu_there_is_no_such_handle():
    backend = Backend(HIP)
    if backend.status == 0:
        library.rppDestroy(backend.handle, HIP)
        pytest.skip("there is a GPU")
    assert (backend.status, backend.handle.value) == (-3, None)


def test_a_handle_keeps_its_batch_size_and_stream(host):
    size, stream = ctypes.c_size_t(), ctypes.c_void_p()
    assert library.rppGetBatchSize(host.handle, ctypes.byref(size)) == 0 and size.value == 3
    assert library.rppSetBatchSize(host.handle, 9) == library.rppSetStream(host.handle, 2) == 0
    assert library.rppGetBatchSize(host.handle, ctypes.byref(size)) == 0 and size.value == 9
    assert library.rppGetStream(host.handle, ctypes.byref(stream)) == 0 and stream.value == 2


@pytest.mark.parametrize("name", [name for name in SIGNATURES if not name.startswith("rppt_")])
def test_a_null_handle_is_refused(name):
    assert getattr(library, name)(*[0] * len(SIGNATURES[name])) == -1
    assert last_error() == f"{name}: handle is null"


def test_scratch_comes_from_the_callers_allocator(hip):
    live = {}

    @ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
    def allocate(has_memory, size):
        if not has_memory:
            return None
        memory = DeviceMemory(np.zeros(size, np.uint8), True)
        live[memory.address] = memory
        return memory.address

    @ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
    def free(context, address):
        del live[address]

    assert library.rppSetAllocator(hip.handle, allocate, free, 1) == 0
    for _ in range(2):
        check(hip, "magnitude", "i8", None)
        assert len(live) == 1
    assert library.rppSetAllocator(hip.handle, allocate, free, None) == 0
    assert not live
    assert hip.try_call("magnitude", **set_up("magnitude", "i8", None)[0]) == -16
    assert library.rppSetAllocator(hip.handle, None, None, None) == 0
