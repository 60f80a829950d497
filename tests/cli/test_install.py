"""An installed tree, moved elsewhere, serves C and C++ through CMake and through pkg-config."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

CONSUMER = Path(__file__).parent / "consumer"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def call(*words, **options):
    result = subprocess.run(words, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    call("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def libdir(prefix):
    return next(prefix.rglob("libpixfuse.so")).parent


def check_consumer(program, folder, static):
    assert call(program, cwd=folder) == "3 2 1\n"
    assert ("libpixfuse" not in call("readelf", "--dynamic", program)) == static


def test_the_command_runs_from_any_prefix(prefix):
    assert "cpu: " in call(prefix / "bin/pixfuse", "info", env={})


def test_find_package(prefix, tmp_path):
    call("cmake", "-S", CONSUMER, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", tmp_path)
    for language in ["c", "cpp"]:
        check_consumer(tmp_path / language, tmp_path, static=False)
        check_consumer(tmp_path / f"{language}_static", tmp_path, static=True)


@pytest.mark.skipif(not shutil.which("pkg-config"), reason="pkg-config is not installed")
@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
@pytest.mark.parametrize("compiler", ["cc -std=c11 -xc", "c++ -std=c++17 -xc++"])
def test_pkg_config(libdir, tmp_path, compiler, static):
    search = os.environ | {"PKG_CONFIG_PATH": str(libdir / "pkgconfig")}
    query = ["--cflags", "--libs", "pixfuse_io"] + ["--static"] * static
    flags = call("pkg-config", *query, env=search)
    if static:
        flags = re.sub(r"-l(pixfuse\w*)", r"-l:lib\1.a", flags)
    else:
        flags += f" -Wl,-rpath,{libdir}"
    call(*compiler.split(), *WARNINGS, CONSUMER / "main.c", *flags.split(), cwd=tmp_path)
    check_consumer(tmp_path / "a.out", tmp_path, static)


def defined_symbols(*options):
    lines = call("nm", "--defined-only", "--extern-only", *options).splitlines()
    return {line.split()[2] for line in lines if len(line.split()) == 3}


@pytest.mark.parametrize("library", ["pixfuse", "pixfuse_io"])
def test_exactly_the_declared_functions_are_exported(prefix, libdir, library):
    owners = {"io.h": "pixfuse_io", "tensorrt.h": "pixfuse_tensorrt"}
    headers = [h for h in prefix.rglob("*.h") if owners.get(h.name, "pixfuse") == library]
    text = "".join(header.read_text() for header in headers)
    declared = set(re.findall(r"^PXF_API [^(]*?(pxf_\w+)\(", text, re.MULTILINE))
    assert defined_symbols("--dynamic", libdir / f"lib{library}.so") == declared != set()


@pytest.mark.parametrize("library", ["pixfuse", "pixfuse_io"])
def test_a_static_library_keeps_to_the_prefix(libdir, library):
    symbols = defined_symbols(libdir / f"lib{library}.a")
    assert {name for name in symbols if not name.startswith("pxf_")} == set() != symbols


def test_the_core_needs_no_codec(libdir):
    needed = re.findall(r"NEEDED.*\[(\w+)", call("readelf", "--dynamic", libdir / "libpixfuse.so"))
    assert set(needed) <= {"libc", "libm", "libdl", "libpthread", "ld"}


def test_a_codec_that_is_absent_is_named(root, build, tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{codec}=ON" for codec in ["JPEG", "PNG"]]
    quick = ["-DCMAKE_BUILD_TYPE=Debug", "-DPIXFUSE_BEST_ISA=c", "-DPIXFUSE_WERROR=ON"]
    call("cmake", "-S", root, "-B", tmp_path, *hidden, *quick)
    call("cmake", "--build", tmp_path, "--target", "pixfuse_cli")
    assert "jpeg" not in call("readelf", "--dynamic", tmp_path / "bin/pixfuse")

    photo, plain = root / "docs/gallery/sources/cat.jpg", tmp_path / "cat.ppm"
    call(build / "bin/pixfuse", "run", "-i", photo, "-o", plain, "flip")

    def run(source, target):
        words = [tmp_path / "bin/pixfuse", "run", "-i", source, "-o", tmp_path / target, "flip"]
        return subprocess.run(words, capture_output=True, text=True)

    assert run(plain, "cat.bmp").returncode == 0
    for result, library in [(run(photo, "a.bmp"), "libjpeg"), (run(plain, "a.png"), "libpng")]:
        assert result.returncode != 0
        assert library in result.stderr
