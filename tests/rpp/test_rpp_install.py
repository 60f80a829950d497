"""Programs are built against an installed tree, as the migration page says."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from rpp_binding import BUILD, HIP, ROOT, SIGNATURES, Backend, library

CONSUMER = Path(__file__).parent / "consumer"
CUDA = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
PRINTED = b"RPP_SUCCESS 0.25 0.5\n"
C, CXX = "cc -std=c11 -xc", "c++ -std=c++17"


def output_of(*words, **options):
    return subprocess.run(words, stdout=subprocess.PIPE, check=True, **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output_of("cmake", "--install", BUILD, "--prefix", folder)
    return folder


@pytest.fixture
def make(prefix, tmp_path):
    """Builds a program with the flags of pkg-config, and gives its path."""
    if not shutil.which("pkg-config"):
        pytest.skip("pkg-config is not installed")
    packages = next(prefix.rglob("pixfuse-rpp.pc")).parent

    def build(compiler, source, more_packages=(), more_flags=()):
        query = ["pkg-config", "--cflags", "--libs", "pixfuse-rpp", *more_packages]
        flags = output_of(*query, env=os.environ | {"PKG_CONFIG_PATH": str(packages)}).split()
        warnings = [
            "-Wall",
            "-Wextra",
            "-Wpedantic",
            "-Werror",
            "-DGPU_SUPPORT=1",
            "-DRPP_BACKEND_HIP=1",
        ]
        output_of(
            *compiler.split(),
            *warnings,
            source,
            *flags,
            *more_flags,
            f"-Wl,-rpath,{packages.parent}",
            cwd=tmp_path,
        )
        return tmp_path / "a.out"

    return build


@pytest.mark.parametrize("compiler", [C, CXX])
def test_pkg_config(make, compiler):
    assert output_of(make(compiler, CONSUMER / "main.cpp")) == PRINTED


def test_find_package(prefix, tmp_path):
    output_of("cmake", "-S", CONSUMER, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", tmp_path)
    assert (
        output_of(tmp_path / "pixfuse_rpp") == output_of(tmp_path / "pixfuse_rpp_static") == PRINTED
    )


def test_the_cpp_types_and_every_half(make):
    halves = np.arange(0x7C01, dtype=np.uint16).view(np.float16).astype(np.float32)
    ties = np.append((halves[:-2] + halves[1:-1]) / 2, np.float32(65520))
    sizes = np.concatenate(
        [
            halves,
            ties,
            np.nextafter(ties, 0),
            np.nextafter(ties, np.inf),
            np.float32([1e30, np.nan]),
        ]
    )
    values = np.concatenate([sizes, -sizes])
    got = output_of(make(CXX, CONSUMER / "client.cpp"), input=values.tobytes())
    with np.errstate(over="ignore"):
        np.testing.assert_array_equal(np.frombuffer(got, np.float32), values.astype(np.float16))


@pytest.mark.skipif(not (CUDA / "include/cuda_runtime.h").exists(), reason="no CUDA toolkit")
def test_a_program_in_the_words_of_hip(make):
    flags = ["-isystem", CUDA / "include", f"-L{CUDA}/lib64", "-lcudart_static", "-ldl", "-lrt"]
    program = make(CXX, CONSUMER / "on_gpu.cpp", ["pixfuse-hip"], flags)
    backend = Backend(HIP)
    if backend.status != 0:
        pytest.skip("it compiles, but there is no GPU to run it on")
    library.rppDestroy(backend.handle, HIP)
    assert output_of(program) == b""


def test_each_name_of_hip_stands_for_one_of_cuda():
    if not (CUDA / "include/cuda_runtime.h").exists():
        pytest.skip("no CUDA toolkit")
    ours = (ROOT / "compat/rpp/cuda/hip/hip_runtime_api.h").read_text()
    theirs = "".join(
        (CUDA / "include" / name).read_text() for name in ("cuda_runtime_api.h", "driver_types.h")
    )
    assert set(re.findall(r"\bcuda[A-Z]\w+", ours)) <= set(re.findall(r"\bcuda\w+", theirs))


def test_exactly_the_declared_functions_are_exported(prefix):
    def symbols(file, *options):
        listing = output_of(
            "nm", "--defined-only", "--extern-only", *options, next(prefix.rglob(file)), text=True
        )
        return set(re.findall(r"^\w+ \w (\w+)$", listing, re.M))

    assert symbols("libpixfuse_rpp.so", "--dynamic") == set(SIGNATURES)
    assert all(
        name.startswith("pxf_rpp_") for name in symbols("libpixfuse_rpp.a") - set(SIGNATURES)
    )


def test_the_migration_page(make, tmp_path):
    page = (ROOT / "docs/rpp.md").read_text()
    coverage = page[page.index("## Coverage") : page.index("## Differences")]
    listed = {
        name
        for row in re.findall(r"^\| (`.*?) \|", coverage, re.M)
        for name in re.findall(r"`(\w+)`", row)
    }
    assert listed == {name[5:] for name in SIGNATURES if name.startswith("rppt_")}
    (tmp_path / "snippet.c").write_text(
        re.search(r"```c\n(.*?)```", page, re.S)[1] + "int main(void) {}\n"
    )
    make(C, tmp_path / "snippet.c")
